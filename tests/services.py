"""A pytest plugin: a throwaway PostgreSQL and Redis for each process that runs tests.

HUBBUB_TEST_DATABASE_URL names another database server to test on, such as a Citus coordinator.
"""

import os
import tempfile
from pathlib import Path

import pytest

from launcher.environment import fill_environment
from launcher.folder import DataFolder
from launcher.service_manager import running
from launcher.services import Postgres, Service

GIVEN_DATABASE_URL = os.environ.get("HUBBUB_TEST_DATABASE_URL", "")
SERVICES = pytest.StashKey[list[Service]]()


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    """Say where the services will be, before Django reads its settings."""
    for name in list(os.environ):
        if name.startswith("HUBBUB_") and not name.startswith(("HUBBUB_TEST_", "HUBBUB_CACHE_")):
            del os.environ[name]
    os.environ["DATABASE_URL"] = GIVEN_DATABASE_URL
    os.environ["REDIS_URL"] = ""

    scratch = tempfile.TemporaryDirectory(prefix="hubbub-")
    early_config.add_cleanup(scratch.cleanup)
    early_config.stash[SERVICES] = fill_environment(DataFolder(Path(scratch.name)))


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """A worker takes seconds to start, so only the whole suite gets one on each core."""
    is_selection = config.args_source is pytest.Config.ArgsSource.ARGS or config.option.keyword
    return 0 if is_selection or GIVEN_DATABASE_URL else None


def pytest_configure(config):
    if GIVEN_DATABASE_URL and (config.option.numprocesses or 0) > 1:
        raise pytest.UsageError("Workers cannot share HUBBUB_TEST_DATABASE_URL. Leave out -n.")


@pytest.fixture(scope="session")
def embedded_services(pytestconfig):
    """As a fixture, this starts nothing in a process that only collects or hands out tests."""
    services = pytestconfig.stash[SERVICES]
    for service in services:
        if isinstance(service, Postgres):
            service.create("--no-sync", "--set=fsync=off", "--set=full_page_writes=off")
    with running(services):
        yield
