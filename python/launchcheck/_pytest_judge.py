"""Puts each finding into the report of the test that caused it, and decides whether that fails."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import time
from collections.abc import Callable, Generator, Iterator
from typing import Any

import pytest

from . import _children, _pytest_expectations, _runtime, _tracebacks
from ._finding import Finding
from ._runtime import Event

_allowed_rules = pytest.StashKey[set[str]]()


class Judge:
    def __init__(self) -> None:
        self.strays: list[str] = []
        """The refusals of imports and hooks."""
        self.unchecked = collections.Counter[str]()
        """Tests, by what kept them from being checked."""
        self.counts = collections.Counter[str]()
        self._new: list[Event] = []
        self._expected: list[Finding] = []
        self._patches = pytest.MonkeyPatch()

        self._children = _children.Channel("LAUNCHCHECK_JUDGE")
        self.set_options({})
        _pytest_expectations.watch(self._patches, self._expect)
        _pytest_expectations.watch_subtests(self._patches, self._apart)

    def set_options(self, options: dict[str, object]) -> None:
        try:
            _runtime.set_judge(_runtime.Judge(self._receive, options, self._children))
        except (RuntimeError, ValueError) as error:
            self._children.close()
            raise pytest.UsageError(f"launchcheck: {error}") from None

    def stop(self) -> None:
        self._set_aside_strays()
        self._patches.undo()
        _runtime.set_judge(None)
        self._children.close()

    def _receive(self, event: Event) -> None:
        self._new.append(event)

    def _take(self) -> list[Finding]:
        _runtime.collect()
        taken, self._new = self._new, []
        return [event.finding for event in taken]

    def _expect(self) -> Callable[[BaseException], None]:
        _runtime.collect()
        start = time.monotonic()

        def excuse(error: BaseException) -> None:
            _runtime.collect()
            for each in _leaves(error):
                self._excuse_cause(each, start)

        return excuse

    def _excuse_cause(self, error: BaseException, start: float) -> None:
        """Only one launch has raised it: the last that may have."""
        causes = [
            event
            for event in self._new
            if event.time > start and not event.finding.corrected and _tracebacks.may_have_caused(event, error)
        ]
        last = max((event.time for event in causes), default=None)
        for event in causes:
            if event.time == last:
                self._expected.append(event.finding)
                self._new.remove(event)
                if (others := event.finding.launches - 1) > 0:
                    rest = dataclasses.replace(event.finding, launches=others, text=event.text_before)
                    self._new.append(event._replace(finding=rest))

    @contextlib.contextmanager
    def _apart(self) -> Iterator[None]:
        """Keeps what has happened so far out of the reports that are made meanwhile."""
        _runtime.collect()
        new, expected, self._new, self._expected = self._new, self._expected, [], []
        try:
            yield
        finally:
            self._new[:0], self._expected[:0] = new, expected

    def _set_aside_strays(self) -> None:
        self.strays += [finding.text for finding in self._take() if not finding.corrected]
        self._expected.clear()

    @pytest.hookimpl(hookwrapper=True, specname="pytest_runtest_setup")
    def pytest_runtest_setup_start(self) -> Generator[None, Any, None]:
        self._set_aside_strays()
        # A profiler that took CUPTI may have left it.
        if obstacle := _runtime.watch():
            self.unchecked[obstacle] += 1
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        allowed = item.stash[_allowed_rules] = set()
        for marker in item.iter_markers("launchcheck_allow"):
            try:
                if not marker.args or marker.kwargs:
                    raise ValueError("name a rule, as in launchcheck_allow('grid-dim')")
                allowed.update(_runtime.rule_name(str(rule)) for rule in marker.args)
            except ValueError as error:
                raise pytest.fail.Exception(f"launchcheck_allow: {error}", pytrace=False) from None

    # Being outermost, it sees what xfail has made of the report.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report: pytest.TestReport = (yield).get_result()
        allowed = item.stash.get(_allowed_rules, set())
        judged = [
            ("corrected" if each.corrected else "allowed" if each.rule in allowed else "unexpected", each.text)
            for each in self._take()
        ] + [("expected", each.text) for each in self._expected]
        self._expected.clear()
        for kind, text in judged:
            self.counts[kind] += 1
            # Later reports copy the item's, and JUnit XML has the last report's.
            for properties in item.user_properties, report.user_properties:
                properties.append((f"launchcheck-{kind}", text))
            if kind != "unexpected":
                item.add_report_section(report.when, f"launchcheck {kind}", text)
                report.sections.append((f"Captured launchcheck {kind} {report.when}", text))
        if faults := "\n".join(text for kind, text in judged if kind == "unexpected"):
            _blame(item, report, faults)


def _leaves(error: BaseException) -> list[BaseException]:
    """The members of an exception group, or else the exception."""
    members = getattr(error, "exceptions", None)
    return [leaf for each in members for leaf in _leaves(each)] if isinstance(members, tuple) else [error]


def _blame(item: pytest.Item, report: pytest.TestReport, faults: str) -> None:
    may_fail = hasattr(report, "wasxfail") or (report.when != "call" and item.get_closest_marker("xfail"))
    if report.passed and not may_fail:
        report.outcome = "failed"
        try:
            pytest.fail(f"{faults}\n\nThe test did not notice this faulty launch.", pytrace=False)
        except pytest.fail.Exception:
            report.longrepr = item.repr_failure(pytest.ExceptionInfo.from_current())
        # --tb=line and editors would point to this file.
        if crash := getattr(report.longrepr, "reprcrash", None):
            path, line, _ = item.reportinfo()
            crash.path, crash.lineno = str(path), (line or 0) + 1
    elif report.failed and isinstance(report.longrepr, str):
        report.longrepr += f"\n\n{faults}"
    elif report.failed and (add_section := getattr(report.longrepr, "addsection", None)):
        add_section("launchcheck", faults)
    else:
        report.sections.append(("launchcheck", faults))
