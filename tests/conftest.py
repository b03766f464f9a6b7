"""Tests talk to the real application, on a real server, over committed rows."""

import socket
import threading
import time
from pathlib import Path

import pytest
import uvicorn
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections
from django.test.utils import setup_databases
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis

from core import caches
from core.db import citus
from core.redis import get_redis
from tests.cluster import rebuild_tables

pytest_plugins = ["tests.cast"]

hypothesis.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
hypothesis.load_profile("seeded")

LISTENER = socket.create_server(("127.0.0.1", 0))
settings.PUBLIC_URL = settings.PUBLIC_ORIGIN = f"http://127.0.0.1:{LISTENER.getsockname()[1]}"
settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def wait_until(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.01)
    return result


@pytest.fixture(scope="session")
def wait_for():
    """Poll a condition until it holds, and return its value."""
    return wait_until


@pytest.fixture(scope="session")
def django_db_setup(embedded_services, django_test_environment, django_db_blocker):
    """Replaces pytest-django's own: the server's threads must see what a test has written."""
    with django_db_blocker.unblock():
        if citus.is_citus():
            rebuild_tables()
            call_command("distribute")
        else:
            connection.close()
            connection.close_pool()
            setup_databases(verbosity=0, interactive=False, serialized_aliases=())
        yield
        connections.close_all()
        connection.close_pool()


@pytest.fixture(scope="session")
def empty_tables(django_db_setup):
    tables = set(connection.introspection.django_table_names()) - {"django_content_type"}
    return "; ".join(f'DELETE FROM "{table}"' for table in sorted(tables))


@pytest.fixture(autouse=True)
def clean_slate(empty_tables):
    yield
    with connection.cursor() as cursor:
        cursor.execute(empty_tables)
    get_redis().flushdb()
    caches.clear_caches()


@pytest.fixture(scope="session")
def server(django_db_setup):
    """The URL of the application, served by uvicorn in a thread of this process."""
    config = uvicorn.Config(
        "hubbub.asgi:application",
        http="core.internals.uvicorn:HttpProtocol",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        proxy_headers=False,
        log_config=None,
        timeout_graceful_shutdown=1,
    )
    config.load()
    running = uvicorn.Server(config)
    thread = threading.Thread(target=running.run, args=([LISTENER],), daemon=True)
    thread.start()
    wait_until(lambda: running.started)
    yield settings.PUBLIC_URL
    running.should_exit = True
    thread.join(5)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real exports and logs beside the checkout, which is not part of it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent")
    return folder
