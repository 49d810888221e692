"""Tells when a test expects an exception or gets one, and when a subtest begins. None of that has a hook."""

from __future__ import annotations

import contextlib
import doctest
import functools
import unittest
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

import pytest

Expect = Callable[[], Callable[[BaseException], None]]
"""It is called as an expectation begins, and its result with the exception that meets it."""


def watch(patches: pytest.MonkeyPatch, expect: Expect) -> None:
    _watch_blocks(patches, expect, type(pytest.raises(Exception)))
    _watch_blocks(patches, expect, type(unittest.TestCase().assertRaises(Exception)))
    _watch_doctests(patches, expect)
    if hasattr(pytest, "RaisesGroup"):
        _watch_blocks(patches, expect, pytest.RaisesGroup)
    else:
        _watch_calls(patches, expect)


def _watch_blocks(patches: pytest.MonkeyPatch, expect: Expect, context: type[Any]) -> None:
    enter, leave = context.__enter__, context.__exit__

    def on_enter(block: Any) -> Any:
        block._launchcheck_on_met = expect()
        return enter(block)

    def on_exit(block: Any, *exception: Any) -> Any:
        __tracebackhide__ = True
        on_met = vars(block).pop("_launchcheck_on_met", None)
        is_met = leave(block, *exception)
        if is_met and on_met:
            on_met(exception[1])
        return is_met

    patches.setattr(context, "__enter__", on_enter)
    patches.setattr(context, "__exit__", on_exit)


def _watch_calls(patches: pytest.MonkeyPatch, expect: Expect) -> None:
    """Before pytest 8.4, raises(Error, function) uses no block."""
    raises: Callable[..., Any] = pytest.raises

    @functools.wraps(raises)
    def on_call(*arguments: object, **keywords: object) -> Any:
        __tracebackhide__ = True
        on_met = expect()
        result = raises(*arguments, **keywords)
        if isinstance(result, pytest.ExceptionInfo):
            on_met(result.value)
        return result

    patches.setattr(pytest, "raises", on_call)


def _watch_doctests(patches: pytest.MonkeyPatch, expect: Expect) -> None:
    start, succeed = doctest.DocTestRunner.report_start, doctest.DocTestRunner.report_success

    def on_start(runner: Any, *arguments: Any) -> None:
        runner._launchcheck_on_met = expect()
        start(runner, *arguments)

    def on_success(runner: Any, out: Any, test: doctest.DocTest, example: doctest.Example, got: str) -> None:
        if example.exc_msg is not None:
            runner._launchcheck_on_met(Exception(example.exc_msg))
        succeed(runner, out, test, example, got)

    patches.setattr(doctest.DocTestRunner, "report_start", on_start)
    patches.setattr(doctest.DocTestRunner, "report_success", on_success)


def watch_subtests(patches: pytest.MonkeyPatch, apart: Callable[[], AbstractContextManager[None]]) -> None:
    """From pytest 9 on, a subtest has a report of its own. Each then runs within apart()."""

    def wrap(owner: type[Any], name: str) -> None:
        begin = getattr(owner, name)

        @contextlib.contextmanager
        def subtest(*arguments: object, **keywords: object) -> Iterator[Any]:
            __tracebackhide__ = True
            with apart(), begin(*arguments, **keywords) as entered:
                yield entered

        patches.setattr(owner, name, functools.wraps(begin)(subtest))

    if hasattr(pytest, "Subtests"):
        wrap(pytest.Subtests, "test")
        wrap(unittest.TestCase, "subTest")
