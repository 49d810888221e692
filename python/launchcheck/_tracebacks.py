"""Makes each finding a note of the exception that it caused, and prints those that no traceback shows."""

from __future__ import annotations

import contextlib
import functools
import re
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from types import CodeType, TracebackType
from typing import Any

from . import _runtime
from ._runtime import Event

# How long an exception may take from the launch to its traceback, in seconds.
_PATIENCE = 1.0

# CUDA's runtime library keeps a launch's error for whichever call asks next.
_LATE_ERROR = re.compile(r"cuda.*(invalid (argument|configuration|device ordinal)|too many resources)", re.I)

_unclaimed: dict[object, Event] = {}
_unshown: dict[object, str] = {}


def hold(event: Event) -> None:
    if not event.finding.corrected:
        _unclaimed[event.key] = event
        _raises.watch()
    if event.is_unshown:
        _unshown[event.key] = event.finding.text
        timer = threading.Timer(_PATIENCE, _print, [event.key])
        timer.daemon = True
        # No thread starts once the interpreter is ending, and then the exit handler prints it.
        with contextlib.suppress(RuntimeError):
            timer.start()


def _print(key: object) -> None:
    if text := _unshown.pop(key, None):
        print(text, file=sys.stderr, flush=True)


def print_unshown() -> None:
    _runtime.collect()
    for key in list(_unshown):
        _print(key)


def _annotate(error: BaseException, *, if_late: bool = False) -> None:
    lines = {(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)}
    for key, event in list(_unclaimed.items()):
        if (if_late or event.call in lines) and _unclaimed.pop(key, None) is not None:
            # This is what add_note does, from Python 3.11 on.
            vars(error).setdefault("__notes__", []).append(event.finding.text)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """The exceptions that a traceback shows."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ if error.__suppress_context__ else error.__context__


def _before_traceback(last: BaseException | None) -> list[str]:
    """Returns the notes of ours that the traceback has."""
    _runtime.collect()
    errors = list(_chain(last))
    for error in reversed(errors):
        _annotate(error)
    if (
        errors
        and not _notes_of(errors)
        and _LATE_ERROR.search("".join(traceback.format_exception_only(type(last), last)))
    ):
        _annotate(errors[0], if_late=True)
    notes = _notes_of(errors)
    for key, text in list(_unshown.items()):
        if text in notes:
            _unshown.pop(key, None)
    return notes


def _notes_of(errors: list[BaseException]) -> list[str]:
    return [note for error in errors for note in vars(error).get("__notes__", []) if "[launchcheck-" in str(note)]


class _RaiseWatch:
    """From Python 3.12 on, adds the note as the exception is raised, so that logging and other hooks show it too."""

    def __init__(self) -> None:
        self._tool: int | None = None
        self._deadline = 0.0

    def watch(self) -> None:
        if sys.version_info >= (3, 12):
            self._deadline = time.monotonic() + _PATIENCE
            # The other ids are set aside for debuggers, coverage, profilers and optimizers.
            free = [tool for tool in (4, 3) if sys.monitoring.get_tool(tool) is None]
            if self._tool is None and free:
                self._tool = free[0]
                sys.monitoring.use_tool_id(self._tool, "launchcheck")
                sys.monitoring.register_callback(self._tool, sys.monitoring.events.RAISE, self._on_raise)
            self._set_active(True)

    def _set_active(self, is_active: bool) -> None:
        if sys.version_info >= (3, 12) and self._tool is not None:
            sys.monitoring.set_events(self._tool, sys.monitoring.events.RAISE if is_active else 0)

    def _on_raise(self, code: CodeType, offset: int, error: BaseException) -> None:
        if time.monotonic() > self._deadline or not _unclaimed:
            self._set_active(False)
        elif not isinstance(error, (StopIteration, RecursionError)):
            _annotate(error)


_raises = _RaiseWatch()


def _show(hook: Any, error: BaseException | None, *arguments: object) -> None:
    notes = _before_traceback(error)
    hook(*arguments)
    if sys.version_info < (3, 11) and notes:
        print(*notes, sep="\n", file=sys.stderr)


@functools.cache
def install() -> None:
    """The hooks stay, since others may have wrapped them. With no finding they change nothing."""
    main_hook, thread_hook = sys.excepthook, threading.excepthook

    def on_exception(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        _show(main_hook, error, kind, error, trace)

    sys.excepthook = on_exception
    threading.excepthook = lambda details: _show(thread_hook, details.exc_value, details)
    if shell := getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)():
        _install_in_ipython(shell)


def _install_in_ipython(shell: Any) -> None:
    show = shell.showtraceback

    def showtraceback(exc_tuple: Any = None, *arguments: object, **keywords: object) -> object:
        _before_traceback((exc_tuple or sys.exc_info())[1])
        return show(exc_tuple, *arguments, **keywords)

    def after_cell(result: object) -> None:
        print_unshown()

    shell.showtraceback = showtraceback
    shell.events.register("post_run_cell", after_cell)
