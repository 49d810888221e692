"""The files in which child processes leave their findings, as they happen."""

from __future__ import annotations

import os
import sys
import tempfile


def is_worker() -> bool:
    """Whether multiprocessing started this process. A pool kills its workers when it is done."""
    module = sys.modules.get("multiprocessing.process")
    return module is not None and module.current_process().name != "MainProcess"


class Channel:
    """A file that an environment variable names. runtime/Host/Environment.h has those."""

    def __init__(self, variable: str) -> None:
        self._variable, self._before, self._owner = variable, os.environ.get(variable), os.getpid()
        descriptor, self.path = tempfile.mkstemp(prefix="launchcheck-")
        os.close(descriptor)
        self._offset = 0
        os.environ[variable] = self.path

    def read(self, terminator: bytes) -> list[bytes]:
        """The whole records since the last call. A forked child gets none."""
        if self._owner != os.getpid() or not os.path.exists(self.path):
            return []
        with open(self.path, "rb") as file:
            file.seek(self._offset)
            *records, rest = file.read().split(terminator)
            self._offset = file.tell() - len(rest)
        return records

    def close(self) -> None:
        if self._owner != os.getpid():
            return
        os.environ.pop(self._variable, None)
        if self._before is not None:
            os.environ[self._variable] = self._before
        if os.path.exists(self.path):
            os.remove(self.path)
