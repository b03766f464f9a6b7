"""Each part of a running install is killed or frozen while a crowd posts, replies and votes."""

import itertools
import signal
import socket
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
import redis

from comments.markup import to_text
from launcher.folder import DataFolder
from launcher.services import Redis
from tests.cast import as_object
from tests.hubbub.installs import is_gone, send
from tests.hubbub.visitors import Chatters, Newsroom, Visitor, flood, insist, scrape

PROMISED_SECONDS = 5
FLAGS = ("--workers=2", "--no-demo")


@pytest.fixture(scope="module")
def stage(new_shared_install):
    install = new_shared_install(HUBBUB_METRICS_TOKEN="sesame")
    up = install.up(*FLAGS)
    room = Newsroom(up.url, install.ask("create_site", "news.org"))
    strict = Newsroom(up.url, install.ask("create_site", "strict.org"))
    install.sql("UPDATE sites_site SET posts_per_minute = 100000 WHERE name = 'news.org'")
    install.sql("UPDATE sites_site SET posts_per_minute = 2 WHERE name = 'strict.org'")
    return SimpleNamespace(install=install, up=up, room=room, strict=strict)


@pytest.fixture
def crowd(stage, request):
    with Chatters(stage.room, request.node.name) as crowd:
        yield crowd
        crowd.wait_for_more()
    crowd.check_nothing_is_lost_or_doubled()
    query = "SELECT id, text FROM live_livecomment WHERE video_id = %s"
    assert dict(stage.install.sql(query, crowd.video.removeprefix("/videos/"))) == crowd.chat


@contextmanager
def outage(install, name, how):
    """The keeper is frozen too, or it would bring the service back before we had looked."""
    keeper, service = install.service("keeper"), install.service(name)
    keeper.suspend()
    try:
        send([service, *service.children()], how)
        yield
    finally:
        send([service, *service.children(), keeper], signal.SIGCONT)


def check_feed_resumes(video, author, seen, wait_for):
    numbers, before = itertools.count(), len(seen.texts)

    def post_and_look():
        insist(lambda: author.post(f"{video}/comments", json={"text": f"Back? {next(numbers)}"}))
        return len(seen.texts) > before

    wait_for(post_and_look, PROMISED_SECONDS)


def test_web_worker_is_killed(stage, crowd, wait_for):
    workers = stage.up.children("web")

    send(workers, signal.SIGKILL)

    wait_for(lambda: len(set(stage.up.children("web")) - set(workers)) == 2)


def test_viewers_spread_over_workers_and_a_dead_one_counts_none(stage, wait_for):
    def count_viewers():
        with Visitor(stage.up.url) as monitor:
            return scrape(monitor).get("hubbub_viewers", 0)

    room, video = stage.room, stage.room.start_video()
    with ExitStack() as stack:
        for _ in range(24):
            stream = stack.enter_context(room.anon.stream("GET", f"{video}/comments/stream"))
            assert stream.status_code == 200
        wait_for(lambda: count_viewers() == 24)

        stage.up.children("web")[0].kill()

        wait_for(lambda: 0 < count_viewers() < 24)


def test_postgresql_is_killed(stage, crowd, wait_for):
    postgres = stage.install.service("postgres")

    postgres.kill()

    wait_for(lambda: is_gone(postgres))


def test_everything_is_killed(stage, crowd, wait_for):
    ana = stage.room.sign_in("Ana")
    before = as_object(stage.room.send(ana, "Sent twice", "retried", key="once"))
    family = stage.up.family()

    send(family, signal.SIGKILL)
    wait_for(lambda: all(map(is_gone, family)))
    stage.up = stage.install.up(*FLAGS, port=stage.up.port)

    assert insist(lambda: stage.room.send(ana, "Sent twice", "retried", key="once")).id == before.id
    assert stage.room.texts("retried") == ["Sent twice"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP], ids=["stops", "hangs"])
def test_redis_is_away(stage, crowd, wait_for, how):
    room, page = stage.room, how.name
    ana, lia = room.sign_in(), room.sign_in("Lia", role="moderator")
    hasty, video = stage.strict.sign_in(), room.start_video()
    rude = as_object(room.send(ana, "Something rude", page))
    readers = [Visitor(room.url) for _ in range(10)]  # Enough to reach both workers' caches.
    assert all(room.texts(page, by=reader) == ["Something rude"] for reader in readers)

    with room.watch(video) as seen:
        with outage(stage.install, "redis", how):
            assert lia.post(f"/comments/{rude.id}/remove").status_code == 204
            deadline = time.monotonic() + PROMISED_SECONDS
            assert ana.post(f"{video}/comments", json={"text": "Anyone?"}).status_code == 201
            answers = [stage.strict.send(hasty, f"Again {n}").status_code for n in range(3)]
            assert answers == [201, 201, 429]
            health = as_object(room.anon.get("/healthz"))
            assert (health.redis, health.beat) == (False, None)
            crowd.wait_for_more()
            wait_for(lambda: time.monotonic() > deadline)
            assert all(room.texts(page, by=reader) == [] for reader in readers)

        check_feed_resumes(video, ana, seen, wait_for)
        assert ana.post(f"{video}/hearts").status_code == 202
        wait_for(lambda: seen.hearts == 1, PROMISED_SECONDS)


def test_postgresql_is_away(stage, crowd, wait_for):
    room, workers = stage.room, stage.up.children("web")
    ana, video = room.sign_in(), room.start_video()

    with room.watch(video) as seen, room.anon.stream("GET", f"{video}/comments/stream") as events:
        with outage(stage.install, "postgres", signal.SIGKILL):
            answers = [
                room.send(ana, "Hello?"),
                room.read("never read before"),
                ana.post(f"{video}/comments", json={"text": "Hello?"}),
                room.anon.get("/healthz"),
            ]
            assert [each.status_code for each in answers] == [503] * 4
            assert max(each.elapsed.total_seconds() for each in answers) < PROMISED_SECONDS
            assert room.anon.get("/livez").status_code == 200

        insist(lambda: room.anon.get("/healthz"))
        check_feed_resumes(video, ana, seen, wait_for)
        assert any("Back?" in line for line in events.iter_lines())
    assert stage.up.children("web") == workers


def test_postgresql_hangs(stage, crowd):
    with outage(stage.install, "postgres", signal.SIGSTOP):
        assert stage.room.anon.get("/healthz").status_code == 503


def test_celery_is_killed(stage, wait_for):
    room, video = stage.room, stage.room.start_video()
    fans = (Visitor(room.url, f"127.0.1.{number}") for number in itertools.cycle(range(1, 250)))
    taps = []

    def tap_until(condition):
        def tap_and_look():
            taps.append(next(fans).post(f"{video}/hearts").status_code)
            return condition()

        wait_for(tap_and_look, 60)

    with room.watch(video) as seen:
        tap_until(lambda: seen.hearts)
        celery = [each for kind in ("ticks", "tasks", "beat") for each in stage.up.children(kind)]
        pool = stage.up.children("tasks")[0].children()
        send(celery, signal.SIGKILL)
        before = len(taps)
        tap_until(lambda: seen.hearts > before)

        wait_for(lambda: seen.hearts == taps.count(202))
    assert as_object(room.anon.get(video)).hearts == taps.count(202)
    assert all(map(is_gone, celery + pool))
    with redis.from_url(Redis(DataFolder(stage.install.path)).url) as broker:
        wait_for(lambda: broker.llen("ticks") == 0)
    wait_for(lambda: room.anon.get("/healthz").json()["beat"], 30)
    assert all(len(stage.up.children(kind)) == 1 for kind in ("ticks", "tasks", "beat"))


def test_oversized_and_broken_input(stage):
    ana = stage.room.sign_in()
    workers, video = stage.up.children("web"), stage.room.start_video()
    bodies = [
        b'{"text": "%s"}' % (b"x" * 500_000),
        b"[" * 20_000,
        b'{"text": "hi", "deep": %s}' % (b"[" * 10_000 + b"]" * 10_000),
        b'{"site": "news.org", "page": "\\u0000", "text": "\\u0000"}',
        b'{"site": "news.org", "page": "p9", "text": "\\ud800"}',
        b"\xff\xfe",
    ]
    for path, body in itertools.product(["/sessions", "/comments", f"{video}/comments"], bodies):
        answer = ana.post(path, content=body, headers={"Content-Type": "application/json"})
        assert answer.status_code in {201, 400, 413}, (path, body[:40])
    for path in ("/sessions", "/comments", f"{video}/comments"):
        assert ana.post(path, content=bodies[0]).status_code == 413
        assert ana.post(path, content=bodies[1]).status_code == 400
    assert stage.up.children("web") == workers


def test_pathological_markdown(stage):
    room, ana = stage.room, stage.room.sign_in()

    for piece in ("[", "*a ", "> ", "[a](", "- ", "1. ", "`a``", "**_", "<a ", "&#", "http://a."):
        markdown = piece * (4900 // len(piece)) + " the end"
        answer = room.send(ana, markdown, "markdown")

        assert answer.status_code == 201
        assert answer.elapsed.total_seconds() < PROMISED_SECONDS
        assert to_text(answer.json()["html"]).endswith("the end")
        assert len(answer.content) < 10 * len(markdown)


def test_flood_of_unknown_pages(stage):
    def measure():
        return sum(worker.memory_info().rss for worker in workers)

    room, workers = stage.room, stage.up.children("web")
    paths = (f"/comments?site=news.org&page=unknown{n:0300}" for n in itertools.count())

    with socket.create_connection(("127.0.0.1", stage.up.port), timeout=30) as connection:
        flood(connection, itertools.islice(paths, 22_000))  # More than a worker's caches hold.
        full = measure()
        flood(connection, itertools.islice(paths, 8_000))

        assert measure() - full < 8_000 * 500  # A page that is kept takes several times as much.
    assert all(as_object(room.read(f"unknown {number}")).count == 0 for number in range(300))
    assert stage.install.sql("SELECT key FROM comments_pagekey WHERE key ~ %s", "unknown") == []
    assert stage.up.children("web") == workers


def test_killed_up_leaves_nothing_behind(stage, wait_for):
    family = stage.up.family()
    assert stage.install.service("postgres") in family

    stage.up.stop(signal.SIGKILL)

    wait_for(lambda: all(map(is_gone, family)), 30)
