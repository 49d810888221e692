"""The binding to runtime/Intercept/PythonEntry.cpp."""

from __future__ import annotations

import ctypes
import dataclasses
import functools
import os
from collections.abc import Callable
from time import monotonic
from typing import Any, NamedTuple, cast

from . import _children, _files, _notebook, _profilers
from ._finding import Finding, parse

# The contract with the runtime, as include/launchcheck/Runtime/Interface.h numbers it.
_VERSION = 4
# What the package does with findings, as runtime/Report/Session.h numbers it.
_NOTHING, _LISTS, _SHOWS, _JUDGES = range(4)


class Event(NamedTuple):
    """A finding, with the launches since its last event."""

    finding: Finding
    call: tuple[str, int]
    """The user's Python line, which an exception from the launch passes. It is empty if that is not known."""
    time: float
    """Of the last launch, as time.monotonic() counts. Other findings of that launch have the same."""
    text_before: str = ""
    """The explanation of the launch before the last."""
    is_abridged: bool = False
    """Whether the runtime has printed only one line of it."""

    @property
    def key(self) -> tuple[object, ...]:
        finding = self.finding
        return finding.file, finding.line, finding.kernel, finding.rule, finding.corrected


class Judge(NamedTuple):
    """A test runner, which alone decides what is shown and what fails."""

    receiver: Callable[[Event], None]
    options: dict[str, object]
    children: _children.Channel


found: dict[tuple[object, ...], Finding] = {}
warnings: list[str] = []
"""What the runtime would have printed, were there no judge."""
judge: Judge | None = None

# These are the user's.
_options: dict[str, object] = {}
_receiver: Callable[[Event], None] | None = None
_outcomes: _children.Channel | None = None


@functools.cache
def _library() -> ctypes.CDLL:
    _files.point_to_cupti()
    # Under launchcheck-run, its copy serves the process.
    path = os.environ.get("LAUNCHCHECK_INJECTED") or str(_files.HOME / "lib/liblaunchcheck_rt.so")
    # An extension that was built with our checks finds the runtime in the global scope.
    library = ctypes.CDLL(path, ctypes.RTLD_GLOBAL)
    if getattr(library, "__launchcheck_py_version", lambda: 0)() != _VERSION:
        raise RuntimeError(f"{path} is of another release; use the launchcheck-run that came with this package")
    library.__launchcheck_py_saw_cuda.restype = ctypes.c_bool
    library.__launchcheck_py_has_findings.restype = ctypes.c_void_p
    return library


def _text(raw: bytes) -> str:
    return raw.decode(errors="backslashreplace")


def _explanation(raw: bytes) -> str:
    return _notebook.name_cells(_text(raw)).rstrip("\n")


_FindingReader = ctypes.CFUNCTYPE(
    None, *[ctypes.c_char_p] * 4, ctypes.c_uint, ctypes.c_uint64, ctypes.c_double, ctypes.c_bool
)
_TextReader = ctypes.CFUNCTYPE(None, ctypes.c_char_p)


def _attempt(function: str, argument: object) -> str | None:
    """Returns the message of a failure."""
    messages: list[bytes] = []
    getattr(_library(), f"__launchcheck_py_{function}")(_TextReader(messages.append), argument)
    return _text(messages[0]) if messages else None


def collect() -> None:
    """Hands the runtime's new findings to the judge, or else to the user's receiver."""
    receiver = judge.receiver if judge else _receiver
    if not receiver:
        return
    # ctypes drops an exception that its callback raises, such as KeyboardInterrupt, so they do little.
    items: list[Any] = []
    messages: list[bytes] = []
    _library().__launchcheck_py_take(_FindingReader(lambda *item: items.append(item)), _TextReader(messages.append))
    warnings.extend(map(_text, messages))
    events = [
        Event(parse(log_line, _explanation(text), launches), (os.fsdecode(file), line), time, _explanation(before), cut)
        for log_line, text, before, file, line, launches, time, cut in items
    ]
    events.sort(key=lambda event: event.time)
    # A child's findings do not say which launch they share.
    now = monotonic()
    for record in judge.children.read(b"\0\n") if judge else []:
        log_line, text = record.split(b"\n", 1)
        events.append(Event(parse(log_line, _explanation(text), 1), ("", 0), now))
    for event in events:
        launches = event.finding.launches + (found[event.key].launches if event.key in found else 0)
        found[event.key] = dataclasses.replace(event.finding, launches=launches)
        receiver(event)


def findings_flag() -> ctypes.c_bool:
    """It is true while collect() has something to get."""
    return ctypes.c_bool.from_address(_library().__launchcheck_py_has_findings())


_profiler_watch = _profilers.Watch(lambda: _library().__launchcheck_py_yield())


def _apply(options: dict[str, object]) -> None:
    items: list[bytes] = []
    for name, value in options.items():
        for each in value if isinstance(value, (list, tuple)) else [value]:
            items += name.encode(), os.fsencode(str(each) if name == "exitcode" else cast(str, each))
    if problem := _attempt("configure", (ctypes.c_char_p * (len(items) + 1))(*items)):
        raise ValueError(problem)


def configure(options: dict[str, object]) -> None:
    """Replaces the user's options. After an error, they are as they were."""
    global _options
    _apply({**options, **(judge.options if judge else {})})
    _options = options


def watch() -> str | None:
    """Starts or resumes the checks. Returns why nothing can be checked, if that is so."""
    _profiler_watch.install()
    # A worker's tracebacks go to its pool, which may drop them.
    return _attempt("attach", _JUDGES if judge else _LISTS if _children.is_worker() else _SHOWS)


def _stop_watching() -> None:
    _library().__launchcheck_py_detach()
    collect()
    _profiler_watch.uninstall()


def attach(receiver: Callable[[Event], None]) -> str | None:
    """As watch(), for the user."""
    global _outcomes, _receiver
    _receiver = receiver
    if not judge and "LAUNCHCHECK_STATUS" not in os.environ and not _children.is_worker():
        _outcomes = _children.Channel("LAUNCHCHECK_STATUS")
        _library().__launchcheck_py_watch_children(os.fsencode(_outcomes.path))
    return watch()


def detach() -> None:
    """Ends the user's part. With no judge the options stay, since one of them gives the exit status."""
    global _options, _outcomes, _receiver
    if _outcomes:
        _library().__launchcheck_py_watch_children(b"")
        _outcomes.close()
    if judge:
        configure({})
    elif _receiver:
        _stop_watching()
    _options, _outcomes, _receiver = {}, None, None


def leave() -> None:
    """For the interpreter's end. Later launches and children are the runtime's to report."""
    if not judge:
        _attempt("attach", _NOTHING)


def set_judge(new: Judge | None) -> None:
    """Once the judge is gone, the user's options and receiver are back."""
    global judge
    collect()
    _apply({**_options, **(new.options if new else {})})
    if not new and not _receiver:
        _stop_watching()
    judge = new
    if new or _receiver:
        watch()


def saw_cuda() -> bool:
    return bool(_library().__launchcheck_py_saw_cuda())


def rule_name(rule: str) -> str:
    """The name without its prefix. Raises ValueError if there is no such rule."""
    if problem := _attempt("check_rule", rule.encode()):
        raise ValueError(problem)
    return rule.removeprefix("launchcheck-")
