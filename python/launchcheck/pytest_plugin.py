"""The options of the pytest plugin. pytest loads this for every run, so the rest waits until it is asked for."""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("launchcheck", "CUDA kernel launches")
    group.addoption("--launchcheck", action="store_true", help="fail a test whose launch is refused, and say why")
    group.addoption(
        "--launchcheck-profile", action="store_true", help="the same, and show which sizes are nearest to a limit"
    )
    group.addoption("--launchcheck-profile-file", metavar="FILE", help="the same, and add the profile to this file")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "launchcheck_allow(*rules): findings of these rules do not fail the test")
    if config.option.launchcheck or config.option.launchcheck_profile or config.option.launchcheck_profile_file:
        from ._pytest_run import Run

        config.pluginmanager.register(Run(config), "launchcheck-run")
