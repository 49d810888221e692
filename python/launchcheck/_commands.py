"""The commands that pip puts on PATH."""

from __future__ import annotations

import os
import shutil
import signal
import sys
from pathlib import Path
from typing import NoReturn

from . import _files

_NEEDS_NO_COMPILER = {"report", "explain", "limits"}


def _become(program: str | Path) -> NoReturn:
    # Python ignores these, which the program would inherit.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [str(program), *sys.argv[1:]])


def _full_checker() -> str | None:
    """The launchcheck that has Clang in it, which this one may hide on PATH."""
    for folder in os.get_exec_path():
        if program := shutil.which("launchcheck", path=folder):
            with open(program, "rb") as file:
                if file.read(4) == b"\x7fELF":
                    return program
    return None


def launchcheck() -> NoReturn:
    if (own := _files.HOME / "bin/launchcheck").exists():
        # It looks for torch, and for CUDA's headers, in this environment first.
        os.environ["LAUNCHCHECK_PYTHON"] = sys.executable
        _become(own)
    first = sys.argv[1] if sys.argv[1:] else ""
    if first not in _NEEDS_NO_COMPILER:
        if checker := _full_checker():
            _become(checker)
        if first == "--version":
            sys.argv.insert(1, "report")
        elif first not in ("-h", "--help"):
            print(
                "launchcheck: error: this package has only 'report', 'explain' and 'limits', since it was built "
                "without the development files of Clang 22; to check source code, install a wheel from utils/wheel",
                file=sys.stderr,
            )
            sys.exit(2)
    _become(_files.HOME / "bin/launchcheck-report")


def launchcheck_run() -> NoReturn:
    _files.point_to_cupti()
    _become(_files.HOME / "bin/launchcheck-run")
