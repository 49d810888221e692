"""A run of pytest with the plugin on: its start, its workers and its summary."""

from __future__ import annotations

import collections
import os
import subprocess
import tempfile
from typing import Any

import pytest

from . import _files, _runtime
from ._pytest_judge import Judge

_HEADROOM_ROWS = 10


class Run:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._profile = self._choose_profile()
        self._saw_cuda = False
        self._warnings: list[str] = []
        self._strays: list[str] = []
        self._unchecked = collections.Counter[str]()
        self._findings = collections.Counter[str]()
        try:
            self._judge = Judge({"profile": self._profile} if self._profile else {})
        except (RuntimeError, ValueError) as error:
            raise pytest.UsageError(f"launchcheck: {error}") from None
        config.add_cleanup(self._judge.stop)
        config.pluginmanager.register(self._judge, "launchcheck-judge")

    def _choose_profile(self) -> str | None:
        option = self._config.option
        if hasattr(self._config, "workerinput"):
            path: str | None = self._config.workerinput["launchcheck_profile"]
            return path
        if option.launchcheck_profile_file:
            return os.path.abspath(str(option.launchcheck_profile_file))
        if not option.launchcheck_profile:
            return None
        folder = tempfile.TemporaryDirectory(prefix="launchcheck-")
        self._config.add_cleanup(folder.cleanup)
        return os.path.join(folder.name, "profile.json")

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["launchcheck_profile"] = self._profile

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if outcome := getattr(node, "workeroutput", {}).get("launchcheck"):
            self._add(outcome)

    def _add(self, outcome: dict[str, Any]) -> None:
        self._saw_cuda |= outcome["saw_cuda"]
        self._warnings += outcome["warnings"]
        self._strays += outcome["strays"]
        self._unchecked.update(outcome["unchecked"])
        self._findings.update(outcome["findings"])

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._judge.stop()
        outcome = {
            "saw_cuda": _runtime.saw_cuda(),
            "warnings": _runtime.warnings,
            "strays": self._judge.strays,
            "unchecked": dict(self._judge.unchecked),
            "findings": dict(self._judge.counts),
        }
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["launchcheck"] = outcome
            return
        self._add(outcome)
        if self._strays and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        write = terminalreporter.write_line
        terminalreporter.section("launchcheck")
        for text in dict.fromkeys(self._strays):
            write("outside any test:", red=True)
            write(text)
        for warning in dict.fromkeys(self._warnings):
            write(f"warning: {warning}", yellow=True)
        for obstacle, tests in self._unchecked.items():
            write(f"warning: {obstacle}, so nothing was checked in {tests} of the tests", yellow=True)
        if not self._saw_cuda:
            if not self._unchecked:
                write("warning: no launch was seen, so nothing was checked", yellow=True)
            return
        counts = ", ".join(f"{count} {kind}" for kind, count in sorted(self._findings.items(), reverse=True))
        write(f"findings in tests: {counts or 'none'}")
        if self._profile:
            command = [
                str(_files.HOME / "bin/launchcheck-report"),
                "report",
                f"--headroom={_HEADROOM_ROWS}",
                self._profile,
            ]
            done = subprocess.run(command, capture_output=True, text=True, errors="backslashreplace")
            write("\n" + (done.stdout + done.stderr).rstrip())
