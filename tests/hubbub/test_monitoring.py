import logging
import math
import shutil
import time
from types import SimpleNamespace

import pytest

from core.redis import get_redis
from hubbub import health
from hubbub.logs import Formatter, Repeats
from launcher import checks
from launcher.console import StartError
from tests.hubbub.visitors import scrape


def test_health(anon, monkeypatch):
    monkeypatch.setattr(health, "FULL_DISK_BYTES", 1)
    health.note_heartbeat()

    assert anon.get("/livez").status_code == 200
    assert anon.get("/healthz").json() == {"redis": True, "beat": True, "disk": True}


@pytest.mark.parametrize("age", [math.inf, 3600, -3600], ids=["never", "long ago", "ahead"])
def test_a_stalled_beat_shows_and_leaves_the_node_in_service(anon, settings, age):
    settings.METRICS_TOKEN = "sesame"
    if age != math.inf:
        get_redis().set(health.HEARTBEAT_KEY, time.time() - age)

    answer = anon.get("/healthz")

    assert (answer.status_code, answer.json()["beat"]) == (200, False)
    assert scrape(anon)["hubbub_beat_age_seconds"] == pytest.approx(abs(age), abs=60)


def test_a_full_disk_shows_and_leaves_the_node_in_service(anon, settings, monkeypatch):
    settings.METRICS_TOKEN = "sesame"
    monkeypatch.setattr(shutil, "disk_usage", {settings.DATA_DIR: SimpleNamespace(free=4096)}.get)

    answer = anon.get("/healthz")

    assert (answer.status_code, answer.json()["disk"]) == (200, False)
    assert scrape(anon)["hubbub_disk_free_bytes"] == 4096


def test_metrics_are_off_until_given_a_token(anon, lia, settings):
    assert anon.get("/metrics").status_code == 404

    settings.METRICS_TOKEN = "sesame"

    assert (anon.get("/metrics").status_code, lia.get("/metrics").status_code) == (401, 401)
    assert "hubbub_tasks_waiting" in scrape(anon)


def test_metrics_count_loads_and_hits(anon, news, post, read, settings):
    settings.METRICS_TOKEN = "sesame"
    post(news, "Liftoff!")
    before = scrape(anon)

    for _ in range(3):
        read(news)

    after = scrape(anon)
    assert after["hubbub_loads_total"] - before["hubbub_loads_total"] == 3
    assert 1 <= after["hubbub_cache_hits_total"] - before["hubbub_cache_hits_total"] <= 2


def format_line(message):
    return Formatter().format(logging.makeLogRecord({"msg": message})).split(" ", 2)[2]


@pytest.mark.parametrize(
    "secret",
    [
        "203.0.113.9",
        "2001:db8::7",
        "2001:db8:0:1:2:3:4:5",
        "ana.b+news@example.org",
        f"news.org_{'3f' * 24}",
        "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEifQ.c2lnbmF0dXJl",
        "kQzXwPbLmNvCxZaSdFgHjKlQwErTyUiO",
    ],
)
def test_logs_hide_tokens_and_addresses(secret):
    assert format_line(f"Failed for '{secret}' at /a/{secret}/") == (
        "Failed for '[hidden]' at /a/[hidden]/"
    )


def test_logs_keep_what_explains_an_error():
    line = (
        'File "/opt/hubbub/lib/python3.11/live/tasks.py", line 12, in store_hearts '
        "at 09:41:07: django.db.utils.OperationalError, value::text"
    )
    assert format_line(line) == line


def test_logs_drop_a_repeated_warning_but_not_a_new_error():
    repeats = Repeats()

    def passes(error):
        fields = {"levelno": logging.ERROR, "exc_info": (error, error(), None)}
        return repeats.filter(logging.makeLogRecord(fields))

    assert [passes(OSError), passes(OSError), passes(KeyError)] == [True, False, True]


def test_start_up_checks_name_the_remedy(settings, tmp_path):
    settings.SECRET_KEY = "short"
    settings.REDIS_URLS = [f"unix://{tmp_path}/absent.sock"]
    settings.PUBLIC_URL = "https://comments.example"
    settings.TRUSTED_PROXIES = []

    with pytest.raises(StartError, match="HUBBUB_SECRET_KEY"):
        checks.check_secret_key()
    with pytest.raises(StartError, match="Check REDIS_URL"):
        checks.check_redis()
    assert "Set HUBBUB_TRUSTED_PROXIES" in next(checks.list_warnings())
