"""A pytest plugin: throwaway PostgreSQL and Redis, running before Django reads its settings.

HUBBUB_TEST_DATABASE_URL names another database server to test on, such as a Citus coordinator.
"""

import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from launcher.environment import fill_environment
from launcher.folder import DataFolder
from launcher.service_manager import running
from launcher.services import Postgres


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    for name in list(os.environ):
        if name.startswith("HUBBUB_") and not name.startswith(("HUBBUB_TEST_", "HUBBUB_CACHE_")):
            del os.environ[name]
    os.environ["DATABASE_URL"] = os.environ.get("HUBBUB_TEST_DATABASE_URL", "")
    os.environ["REDIS_URL"] = ""

    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    folder = DataFolder(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="hubbub-"))))
    services = fill_environment(folder)
    for service in services:
        if isinstance(service, Postgres):
            service.create("--no-sync", "--set=fsync=off", "--set=full_page_writes=off")
    stack.enter_context(running(services))
