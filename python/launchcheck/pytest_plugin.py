"""The options of the pytest plugin. pytest loads this for every run, so the rest waits until it is asked for."""

from __future__ import annotations

from argparse import Namespace

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("launchcheck", "CUDA kernel launches")
    group.addoption("--launchcheck", action="store_true", help="fail a test whose launch is refused, and say why")
    group.addoption(
        "--launchcheck-profile", action="store_true", help="the same, and show which sizes are nearest to a limit"
    )
    group.addoption("--launchcheck-profile-file", metavar="FILE", help="the same, and add the profile to this file")


def _start(config: pytest.Config, options: Namespace) -> None:
    is_wanted = options.launchcheck or options.launchcheck_profile or options.launchcheck_profile_file
    if is_wanted and not config.pluginmanager.has_plugin("launchcheck-run"):
        from ._pytest_run import Run

        config.pluginmanager.register(Run(config), "launchcheck-run")


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may launch kernels as it is imported."""
    _start(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "launchcheck_allow(*rules): findings of these rules do not fail the test")
    # A conftest.py may have set an option too.
    _start(config, config.option)
