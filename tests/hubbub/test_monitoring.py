import logging

import pytest

from hubbub.logs import Formatter, Repeats
from launcher import checks
from launcher.console import StartError
from tests.hubbub.visitors import scrape


def test_health(anon):
    assert anon.get("/livez").status_code == 200
    assert anon.get("/healthz").json() == {"redis": True}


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

    with pytest.raises(StartError, match="HUBBUB_SECRET_KEY"):
        checks.check_secret_key()
    with pytest.raises(StartError, match="Check REDIS_URL"):
        checks.check_redis()
    assert "Set HUBBUB_TRUSTED_PROXIES" in next(checks.list_warnings())
