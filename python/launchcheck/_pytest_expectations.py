"""Tells when a test expects an exception, and when it gets one. None of the ways to do so has a hook."""

from __future__ import annotations

import doctest
import functools
import unittest
from collections.abc import Callable
from typing import Any

import pytest

Expect = Callable[[], Callable[[], None]]
"""It is called as an expectation begins, and its result once that is met."""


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

    def on_exit(block: Any, *exception: object) -> Any:
        __tracebackhide__ = True
        on_met = vars(block).pop("_launchcheck_on_met", None)
        is_met = leave(block, *exception)
        if is_met and on_met:
            on_met()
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
            on_met()
        return result

    patches.setattr(pytest, "raises", on_call)


def _watch_doctests(patches: pytest.MonkeyPatch, expect: Expect) -> None:
    start, succeed = doctest.DocTestRunner.report_start, doctest.DocTestRunner.report_success

    def on_start(runner: Any, *arguments: Any) -> None:
        runner._launchcheck_on_met = expect()
        start(runner, *arguments)

    def on_success(runner: Any, out: Any, test: doctest.DocTest, example: doctest.Example, got: str) -> None:
        if example.exc_msg is not None:
            runner._launchcheck_on_met()
        succeed(runner, out, test, example, got)

    patches.setattr(doctest.DocTestRunner, "report_start", on_start)
    patches.setattr(doctest.DocTestRunner, "report_success", on_success)
