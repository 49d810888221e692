"""Gives CUPTI, which has one subscriber, to the profilers that we know before they ask for it."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any

# A module, its function that starts a profiler, and what the arguments hold if that uses CUPTI.
_STARTS = [
    ("torch.autograd.profiler", "_prepare_profiler", "CUDA"),
    ("jax._src.profiler", "start_trace", ""),
    ("jax.profiler", "start_trace", ""),
    ("triton.profiler", "start", ""),
]


class Watch:
    """An import finder that finds no module. An import is the sign that a profiler may have been loaded."""

    def __init__(self, give_way: Callable[[], None]) -> None:
        self._give_way = give_way
        self._waiting = list(_STARTS)

    def install(self) -> None:
        self._wrap_loaded()
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def uninstall(self) -> None:
        """The wrappers stay, since others may hold them. With no checks they change nothing."""
        if self in sys.meta_path:
            sys.meta_path.remove(self)

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> None:
        self._wrap_loaded()

    def invalidate_caches(self) -> None:
        pass

    def _wrap_loaded(self) -> None:
        for row in self._waiting:
            module, name, sign = row
            if start := getattr(sys.modules.get(module), "__dict__", {}).get(name):
                self._waiting = [other for other in self._waiting if other != row]
                setattr(sys.modules[module], name, self._wrapped(start, sign))

    def _wrapped(self, start: Callable[..., Any], sign: str) -> Callable[..., Any]:
        @functools.wraps(start)
        def after_giving_way(*arguments: object, **keywords: object) -> Any:
            if sign in repr(arguments):
                self._give_way()
            return start(*arguments, **keywords)

        return after_giving_way
