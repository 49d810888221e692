"""Explains the CUDA kernel launches that are refused, in the traceback that they cause."""

from __future__ import annotations

import atexit
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Literal

from . import _runtime, _tracebacks
from ._finding import Finding, Note

__all__ = ["Finding", "NotCheckedWarning", "Note", "clear", "disable", "enable", "findings"]


class NotCheckedWarning(RuntimeWarning):
    """Launches cannot be checked in this process."""


def enable(
    *,
    mode: Literal["report", "repair", "abort"] | None = None,
    exitcode: int | None = None,
    log_path: str | os.PathLike[str] | None = None,
    profile: str | os.PathLike[str] | None = None,
    suppressions: str | os.PathLike[str] | None = None,
    library: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None = None,
    frames: Literal["user", "all"] | None = None,
    empty: Literal["report", "skip"] | None = None,
    arch: str | Sequence[str] | None = None,
    force_twin: Literal["none", "flatten", "fold", "split", "cap"] | None = None,
) -> bool:
    """Checks this process's launches from now on. If it cannot, it warns and returns False.

    The keywords are the run-time options, on top of LAUNCHCHECK_OPTIONS. They replace an earlier call's.
    A bad one raises ValueError, as does one that needs launchcheck-run.
    """
    _runtime.configure({name: value for name, value in locals().items() if value is not None})
    _tracebacks.install()
    obstacle = _runtime.attach(_tracebacks.hold)
    if _runtime.judge:
        return not obstacle
    atexit.unregister(_at_exit)
    atexit.register(_at_exit, expects_launch=not obstacle)
    if obstacle:
        warnings.warn(f"{obstacle}, so nothing is checked", NotCheckedWarning, stacklevel=2)
    return not obstacle


def disable() -> None:
    """Ends what enable() began, and writes any profile. The findings stay."""
    atexit.unregister(_at_exit)
    _runtime.detach()
    _tracebacks.uninstall()


def findings() -> list[Finding]:
    """The findings so far, oldest first: one for each line, kernel and rule, with its latest values."""
    _runtime.collect()
    return list(_runtime.found.values())


def clear() -> None:
    """Empties the list of findings."""
    _runtime.collect()
    _runtime.found.clear()
    _tracebacks.forget()


def _at_exit(expects_launch: bool) -> None:
    if expects_launch and not _runtime.saw_cuda():
        print("launchcheck: warning: nothing was checked in this process, where no launch was seen", file=sys.stderr)
    _runtime.leave()
    _tracebacks.uninstall()
