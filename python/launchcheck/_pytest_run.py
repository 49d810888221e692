"""A run of pytest with the plugin on: its start, its workers and its summary."""

from __future__ import annotations

import collections
import os
import subprocess
import sys
import tempfile
from typing import Any

import pytest

from . import _files, _runtime
from ._pytest_judge import Judge

_HEADROOM_ROWS = 10


class Run:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._profile: str | None = None
        self._saw_cuda = False
        self._warnings: list[str] = []
        self._strays: list[str] = []
        self._unchecked = collections.Counter[str]()
        self._findings = collections.Counter[str]()
        self._judge = Judge()
        config.add_cleanup(self._clean_up)
        config.pluginmanager.register(self._judge, "launchcheck-judge")

    def _clean_up(self) -> None:
        self._judge.stop()
        # They are still here if there was no summary, as when conftest.py fails.
        for text in self._judge.strays:
            print(text, file=sys.stderr)

    def pytest_configure(self) -> None:
        self._profile = self._choose_profile()
        if self._profile:
            self._judge.set_options({"profile": self._profile})

    def _choose_profile(self) -> str | None:
        option = self._config.option
        if hasattr(self._config, "workerinput"):
            path: str | None = self._config.workerinput["launchcheck_profile"]
            return path
        if option.launchcheck_profile_file:
            path = os.path.abspath(str(option.launchcheck_profile_file))
            if "%p" in path:
                raise pytest.UsageError("--launchcheck-profile-file takes no %p, since all workers share the file")
            os.makedirs(os.path.dirname(path), exist_ok=True)
            return path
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
            "strays": self._judge.strays[:],
            "unchecked": dict(self._judge.unchecked),
            "findings": dict(self._judge.counts),
        }
        self._judge.strays.clear()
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
        if not self._saw_cuda and not self._findings:
            if not self._unchecked:
                write("warning: nothing was checked in pytest's own processes, where no launch was seen", yellow=True)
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
