import threading

import pytest
from asgiref.testing import ApplicationCommunicator
from django.contrib.staticfiles import finders
from django.core.cache import caches
from django.db import connection, models
from django.http import HttpResponse, StreamingHttpResponse
from django.test.utils import isolate_apps
from django.urls import path

from core.db.sharding import SplitKey
from core.internals.django.handler import DjangoHandler
from core.internals.django.staticfiles import list_static_folders
from core.redis import get_redis

first_chunk_arrived = threading.Event()


def note_thread(get_response):
    def middleware(request):
        request.thread = threading.get_ident()
        return get_response(request)

    return middleware


note_thread.async_capable = True  # On the stock handler's chain, it would run on the event loop.


def compare_threads(request):
    return HttpResponse(str(request.thread == threading.get_ident()))


def download(request):
    def chunks():
        yield b"first"
        yield b"second" if first_chunk_arrived.wait(5) else b"gathered in memory"

    return StreamingHttpResponse(chunks())


urlpatterns = [path("threads", compare_threads), path("download", download)]


@pytest.fixture
def get(settings):
    settings.ROOT_URLCONF = __name__
    settings.MIDDLEWARE = [f"{__name__}.note_thread"]

    async def start(address):
        scope = {"type": "http", "method": "GET", "path": address, "headers": []}
        client = ApplicationCommunicator(DjangoHandler(), scope)
        await client.send_input({"type": "http.request"})
        assert (await client.receive_output(10))["status"] == 200
        return client

    return start


async def test_middleware_runs_on_the_views_thread(get):
    client = await get("/threads")

    assert (await client.receive_output(10))["body"] == b"True"
    await client.wait(10)


async def test_a_download_is_sent_as_it_is_made(get):
    client = await get("/download")

    assert (await client.receive_output(10))["body"] == b"first"
    first_chunk_arrived.set()
    assert (await client.receive_output(10))["body"] == b"second"
    await client.wait(10)


def test_each_requests_cache_uses_the_shared_pool():
    caches.create_connection("default").set("greeting", "hello")

    assert caches.create_connection("default").get("greeting") == "hello"
    assert caches.create_connection("default")._cache.get_client() is get_redis()


def test_a_dead_connection_in_the_pool_is_replaced():
    connection.close()
    with connection.pool.connection() as killer, connection.pool.connection() as victim:
        killer.execute("SELECT pg_terminate_backend(%s, 5000)", [victim.info.backend_pid])

    for _ in range(connection.pool.max_size):
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
            assert cursor.fetchone() == (1,)
        connection.close()


@pytest.mark.parametrize("name", ["icon.svg", "admin/js/actions.js", "admin/css/base.css"])
def test_static_folders_come_in_djangos_order(name):
    found = [str(folder / name) for folder in list_static_folders() if (folder / name).exists()]

    assert found == finders.find(name, find_all=True) != []


@isolate_apps("sites")
def test_a_new_tables_primary_key_is_widened_after_it_is_made():
    class Shelf(models.Model):  # noqa: DJ008
        room = models.IntegerField()

        class Meta:
            app_label = "sites"
            constraints = (SplitKey("room", name="shelf_key"),)

    with connection.schema_editor(collect_sql=True) as editor:
        editor.create_model(Shelf)

    create, alter = editor.collected_sql
    assert create.startswith('CREATE TABLE "sites_shelf"')
    assert alter.endswith('PRIMARY KEY ("id", "room");')
