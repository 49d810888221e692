"""The binding to runtime/Intercept/Python/Entry.cpp."""

from __future__ import annotations

import ctypes
import dataclasses
import functools
import os
import sys
from collections.abc import Callable
from typing import NamedTuple

from . import _files
from ._finding import Finding, parse


class Event(NamedTuple):
    """A finding, with the launches since its last event."""

    finding: Finding
    call: tuple[str, int]
    """The user's Python line, which an exception from the launch passes."""
    is_unshown: bool
    """The runtime has left it to us to show."""

    @property
    def key(self) -> tuple[object, ...]:
        finding = self.finding
        return finding.file, finding.line, finding.kernel, finding.rule, finding.corrected


found: dict[tuple[object, ...], Finding] = {}
warnings: list[str] = []
"""What the runtime would have printed, were there no judge."""
judge: Callable[[Event], None] | None = None
"""Set by the pytest plugin, which alone decides what is shown and what fails."""
judges_options: dict[str, object] = {}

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
    return library


def _text(raw: bytes) -> str:
    return raw.decode(errors="backslashreplace")


def _receive(log_line: bytes, text: bytes, file: bytes, line: int, launches: int, is_unshown: bool) -> None:
    event = Event(parse(log_line, _text(text), launches), (os.fsdecode(file), line), is_unshown)
    before = found.get(event.key)
    found[event.key] = dataclasses.replace(event.finding, launches=launches + (before.launches if before else 0))
    if _receiver:
        _receiver(event)


def collect() -> None:
    """Hands the runtime's new findings to the receiver."""
    if _receiver:
        _library().__launchcheck_python_take(_on_finding, _on_warning)


_on_finding = ctypes.CFUNCTYPE(None, *[ctypes.c_char_p] * 3, ctypes.c_uint, ctypes.c_uint64, ctypes.c_bool)(_receive)
_on_warning = ctypes.CFUNCTYPE(None, ctypes.c_char_p)(lambda text: warnings.append(_text(text)))
_wake = ctypes.CFUNCTYPE(None)(collect)


class _ImportWatch:
    """Finds no module. An import is the sign that a library with a profiler may have been loaded."""

    def find_spec(self, *arguments: object) -> None:
        _yield_to_profilers()

    def invalidate_caches(self) -> None:
        pass


def _yield_to_profilers() -> None:
    _library().__launchcheck_python_yield_to_profilers()


_imports = _ImportWatch()


def configure(options: dict[str, object]) -> None:
    """Replaces the options, but for the judge's. After an error, they are as they were."""
    items: list[bytes] = []
    for name, value in {**options, **judges_options}.items():
        values = value if isinstance(value, (list, tuple)) else [value]
        for each in values:
            items += name.encode(), os.fsencode(each if isinstance(each, (str, os.PathLike)) else str(each))
    if problem := _library().__launchcheck_python_configure((ctypes.c_char_p * (len(items) + 1))(*items)):
        raise ValueError(_text(problem))


def attach(receiver: Callable[[Event], None], *, wakes: bool = False) -> str | None:
    """Returns why nothing can be checked, if that is so. With `wakes`, the runtime calls collect() itself."""
    global _receiver
    collect()
    _receiver = receiver
    obstacle = _library().__launchcheck_python_attach(_wake if wakes else None, judge is not None)
    _yield_to_profilers()
    if _imports not in sys.meta_path:
        sys.meta_path.insert(0, _imports)
    return _text(obstacle) if obstacle else None


def detach() -> None:
    global _receiver
    if _receiver:
        _library().__launchcheck_python_detach()
        collect()
        _receiver = None
    if _imports in sys.meta_path:
        sys.meta_path.remove(_imports)


def saw_cuda() -> bool:
    return bool(_library().__launchcheck_python_saw_cuda())


def rule_name(rule: str) -> str:
    """The name without its prefix. Raises ValueError if there is no such rule."""
    if problem := _library().__launchcheck_python_check_rule(rule.encode()):
        raise ValueError(_text(problem))
    return rule.removeprefix("launchcheck-")
