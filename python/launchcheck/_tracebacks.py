"""Makes each finding a note of the exception that it caused."""

from __future__ import annotations

import builtins
import functools
import os
import re
import sys
import threading
import time
import traceback
from types import CodeType, TracebackType
from typing import Any

from . import _notebook, _runtime
from ._runtime import Event

# How long an exception may take from the launch to its traceback, in seconds.
_LIFETIME = 10.0

# CUDA's runtime library keeps a launch's error for whichever call asks next, and CUB renames it.
_LATE_ERROR = re.compile(r"cuda.*(invalid (argument|configuration|device ordinal)|too many resources)", re.I)

_ABOUT_LAUNCH = re.compile(r"cuda|launch|kernel|invalid (argument|configuration)|too many resources", re.I)

_NAME = "launchcheck"

_unclaimed: dict[object, Event] = {}
# The runtime has printed one line of each of these.
_unshown: dict[object, str] = {}


def hold(event: Event) -> None:
    if not event.finding.corrected:
        _unclaimed[event.key] = event
    if event.is_abridged or event.key in _unshown:
        _unshown[event.key] = event.finding.text


def forget() -> None:
    _unclaimed.clear()


def _describe(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}"
    except Exception:
        return ""


def _lines_of(error: BaseException) -> set[tuple[str, int]]:
    return {(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)}


def may_have_caused(event: Event, error: BaseException) -> bool:
    """Whether the exception, or one that led to it, passed the launch's line or speaks of CUDA."""
    return not event.call[1] or any(
        event.call in _lines_of(each) or _ABOUT_LAUNCH.search(_describe(each)) for each in _shown_with(error)
    )


def _annotate(error: BaseException, *, may_be_late: bool = False) -> None:
    lines = _lines_of(error)
    for key, event in list(_unclaimed.items()):
        if time.monotonic() - event.time > _LIFETIME:
            _unclaimed.pop(key, None)
            continue
        if event.call in lines:
            is_cause = isinstance(error, RuntimeError) or "cuda" in _describe(error).lower()
        else:
            is_cause = may_be_late and bool(_LATE_ERROR.search(_describe(error)))
        if is_cause and _unclaimed.pop(key, None) is not None:
            # This is what add_note does, from Python 3.11 on.
            vars(error).setdefault("__notes__", []).append(event.finding.text)


def _shown_with(last: BaseException | None) -> list[BaseException]:
    """The exceptions that a traceback shows, each before those that led to it."""
    shown: dict[int, BaseException] = {}
    waiting = [last]
    while waiting:
        error = waiting.pop()
        if error is None or id(error) in shown:
            continue
        shown[id(error)] = error
        waiting.append(error.__cause__ if error.__suppress_context__ else error.__context__)
        if sys.version_info >= (3, 11) and isinstance(error, builtins.BaseExceptionGroup):
            waiting += error.exceptions
    return list(shown.values())


def _notes_of(errors: list[BaseException]) -> list[str]:
    return [note for error in errors for note in vars(error).get("__notes__", []) if "[launchcheck-" in str(note)]


def _print_all_but(shown: list[str]) -> None:
    _runtime.collect()
    for key in list(_unshown):
        if (text := _unshown.pop(key, None)) and text not in shown:
            print(text, file=sys.stderr)


def _before_traceback(last: BaseException | None) -> list[str]:
    """Returns the notes of ours that the traceback has."""
    _runtime.collect()
    errors = _shown_with(last)
    for error in reversed(errors):
        _annotate(error)
    if errors and not _notes_of(errors):
        _annotate(errors[0], may_be_late=True)
    notes = _notes_of(errors)
    _print_all_but(notes)
    return notes


def _show(hook: Any, error: BaseException | None, *arguments: object) -> None:
    notes = _before_traceback(error)
    hook(*arguments)
    if sys.version_info < (3, 11) and notes:
        print(*notes, sep="\n", file=sys.stderr)


def _hook_ipython(shell: Any) -> None:
    show = shell.showtraceback

    def showtraceback(exc_tuple: Any = None, *arguments: object, **keywords: object) -> object:
        _before_traceback((exc_tuple or sys.exc_info())[1])
        return show(exc_tuple, *arguments, **keywords)

    def after_cell(result: object) -> None:
        _print_all_but([])

    shell.showtraceback = showtraceback
    shell.events.register("post_run_cell", after_cell)


@functools.cache
def _hook_tracebacks() -> None:
    """The hooks stay, since others may wrap them. With no finding they change nothing."""
    os.register_at_fork(after_in_child=_unshown.clear)
    main_hook, thread_hook = sys.excepthook, threading.excepthook

    def on_exception(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        _show(main_hook, error, kind, error, trace)

    sys.excepthook = on_exception
    threading.excepthook = lambda details: _show(thread_hook, details.exc_value, details)
    if shell := _notebook.shell():
        _hook_ipython(shell)


def _watch_raises(is_on: bool) -> None:
    """From Python 3.12 on, adds the note as the exception is raised, so that logging and other hooks show it too."""
    if sys.version_info >= (3, 12):
        monitoring, has_findings = sys.monitoring, _runtime.findings_flag()

        def on_raise(code: CodeType, offset: int, error: BaseException) -> None:
            if (has_findings or _unclaimed) and not isinstance(error, (StopIteration, RecursionError)):
                _runtime.collect()
                _annotate(error)

        # The other ids are set aside for debuggers, coverage, profilers and optimizers.
        for tool in 4, 3:
            if monitoring.get_tool(tool) is None:
                monitoring.use_tool_id(tool, _NAME)
            if monitoring.get_tool(tool) == _NAME:
                monitoring.register_callback(tool, monitoring.events.RAISE, on_raise)
                monitoring.set_events(tool, monitoring.events.RAISE if is_on else 0)
                return


def install() -> None:
    _hook_tracebacks()
    _watch_raises(True)


def uninstall() -> None:
    _watch_raises(False)
    forget()
    _print_all_but([])
