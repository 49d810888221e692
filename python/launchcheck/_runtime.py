"""The binding to runtime/Intercept/Python/Entry.cpp."""

from __future__ import annotations

import ctypes
import dataclasses
import functools
import os
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple, cast

from . import _files, _notebook
from ._finding import Finding, parse


class Event(NamedTuple):
    """A finding, with the launches since its last event."""

    finding: Finding
    call: tuple[str, int]
    """The user's Python line, which an exception from the launch passes."""
    time: float
    """Of the last launch, as time.monotonic() counts."""

    @property
    def key(self) -> tuple[object, ...]:
        finding = self.finding
        return finding.file, finding.line, finding.kernel, finding.rule, finding.corrected


class Judge(NamedTuple):
    """A test runner, which alone decides what is shown and what fails."""

    receiver: Callable[[Event], None]
    options: dict[str, object]


found: dict[tuple[object, ...], Finding] = {}
warnings: list[str] = []
"""What the runtime would have printed, were there no judge."""
judge: Judge | None = None

# These are the user's.
_options: dict[str, object] = {}
_receiver: Callable[[Event], None] | None = None


@functools.cache
def _library() -> ctypes.CDLL:
    _files.point_to_cupti()
    # Under launchcheck-run, its copy serves the process.
    path = os.environ.get("LAUNCHCHECK_INJECTED") or str(_files.HOME / "lib/liblaunchcheck_rt.so")
    # An extension that was built with our checks finds the runtime in the global scope.
    library = ctypes.CDLL(path, ctypes.RTLD_GLOBAL)
    if not hasattr(library, "__launchcheck_python_attach"):
        raise RuntimeError(f"{path} is older than this package; use the launchcheck-run that came with the package")
    for function in "configure", "attach", "check_rule":
        getattr(library, f"__launchcheck_python_{function}").restype = ctypes.c_char_p
    library.__launchcheck_python_saw_cuda.restype = ctypes.c_bool
    library.__launchcheck_python_has_findings.restype = ctypes.c_void_p
    return library


def _text(raw: bytes) -> str:
    return raw.decode(errors="backslashreplace")


def _explanation(raw: bytes) -> str:
    return _notebook.name_cells(_text(raw)).rstrip("\n")


_FindingReader = ctypes.CFUNCTYPE(None, *[ctypes.c_char_p] * 3, ctypes.c_uint, ctypes.c_uint64, ctypes.c_double)
_TextReader = ctypes.CFUNCTYPE(None, ctypes.c_char_p)


def collect() -> None:
    """Hands the runtime's new findings to the judge, or else to the user's receiver."""
    receiver = judge.receiver if judge else _receiver
    if not receiver:
        return
    # ctypes drops an exception that its callback raises, such as KeyboardInterrupt, so they do little.
    items: list[Any] = []
    messages: list[bytes] = []
    _library().__launchcheck_python_take(_FindingReader(lambda *item: items.append(item)), _TextReader(messages.append))
    warnings.extend(map(_text, messages))
    for log_line, text, file, line, launches, age in items:
        event = Event(parse(log_line, _explanation(text), launches), (os.fsdecode(file), line), time.monotonic() - age)
        before = found.get(event.key)
        found[event.key] = dataclasses.replace(event.finding, launches=launches + (before.launches if before else 0))
        receiver(event)


def findings_flag() -> ctypes.c_bool:
    """It is true while collect() has something to get."""
    return ctypes.c_bool.from_address(_library().__launchcheck_python_has_findings())


def take_unprinted() -> list[str]:
    """The findings that the runtime was about to print."""
    texts: list[bytes] = []
    _library().__launchcheck_python_take_unprinted(_TextReader(texts.append))
    return list(map(_explanation, texts))


class _ImportWatch:
    """Finds no module. An import is the sign that a library with a profiler may have been loaded."""

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> None:
        _yield_to_profilers()

    def invalidate_caches(self) -> None:
        pass


def _yield_to_profilers() -> None:
    _library().__launchcheck_python_yield_to_profilers()


_imports = _ImportWatch()


def _apply(options: dict[str, object]) -> None:
    items: list[bytes] = []
    for name, value in options.items():
        for each in value if isinstance(value, (list, tuple)) else [value]:
            items += name.encode(), os.fsencode(str(each) if name == "exitcode" else cast(str, each))
    if problem := _library().__launchcheck_python_configure((ctypes.c_char_p * (len(items) + 1))(*items)):
        raise ValueError(_text(problem))


def configure(options: dict[str, object]) -> None:
    """Replaces the user's options. After an error, they are as they were."""
    global _options
    _apply({**options, **(judge.options if judge else {})})
    _options = options


def watch() -> str | None:
    """Starts or resumes the checks. Returns why nothing can be checked, if that is so."""
    obstacle = _library().__launchcheck_python_attach(judge is not None)
    _yield_to_profilers()
    if _imports not in sys.meta_path:
        sys.meta_path.insert(0, _imports)
    return _text(obstacle) if obstacle else None


def _stop_watching() -> None:
    _library().__launchcheck_python_detach()
    collect()
    if _imports in sys.meta_path:
        sys.meta_path.remove(_imports)


def attach(receiver: Callable[[Event], None]) -> str | None:
    """As watch(), for the user."""
    global _receiver
    _receiver = receiver
    return watch()


def detach() -> None:
    """Ends the user's part. With no judge the options stay, since one of them gives the exit status."""
    global _options, _receiver
    if judge:
        configure({})
    elif _receiver:
        _stop_watching()
    _options, _receiver = {}, None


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
    return bool(_library().__launchcheck_python_saw_cuda())


def rule_name(rule: str) -> str:
    """The name without its prefix. Raises ValueError if there is no such rule."""
    if problem := _library().__launchcheck_python_check_rule(rule.encode()):
        raise ValueError(_text(problem))
    return rule.removeprefix("launchcheck-")
