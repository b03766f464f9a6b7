"""People, the log and the overview."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from comments.models import Comment
from events.log import announce_import
from moderation import tasks
from sites.models import Commenter
from tests.cast import set_rules
from tests.moderation.conftest import QUEUE, logged
from tests.shortcuts import run_workers

PEOPLE, LOG = "/admin/moderation/person/", "/admin/moderation/logentry/"


def names(desk, **query):
    return [person.name for person in desk.get(PEOPLE, query).context["cl"].result_list]


def test_ban_unban_and_trust_from_a_persons_page(desk, ana, cy, news, write, read):
    write(news, "hers", by=ana)
    url = f"{PEOPLE}{ana.commenter.id}/change/"

    desk.post(url, {"act": "ban", "minutes": "1440", "remove": "all", "reason": "cool off"})
    assert (names(desk, standing="banned"), read(news).count) == (["Ana"], 0)
    assert "removing 1 comment · cool off" in desk.words(url)

    desk.post(url, {"act": "unban"})
    desk.post(url, {"act": "trust", "name": "Renamed"})
    assert (names(desk, standing="banned"), names(desk, standing="trusted")) == ([], ["Ana"])


def test_bulk_ban_skips_staff(desk, ana, cy, lia):
    ids = [client.commenter.id for client in (ana, cy, lia)]

    desk.post(PEOPLE, {"action": "ban", "_selected_action": ids})

    assert names(desk, standing="banned") == ["Cy", "Ana"]
    assert logged() == [("Mia", "ban", "")] * 2


def test_addresses_cannot_be_seen_or_guessed(desk, person, news, write):
    reader = person(news, "Eve", email="eve@secret.example", sub="secret-subject")
    desk.act("remove", write(news, "hello", by=reader))
    address_hash = Commenter.objects.get(name="Eve").address_hash

    for url in (PEOPLE, f"{PEOPLE}{reader.commenter.id}/change/", LOG, f"{QUEUE}?tab=all"):
        page = desk.get(url).text
        assert "Eve" in page
        assert "secret" not in page
        assert address_hash not in page
    assert (names(desk, q="eve"), names(desk, q="secret")) == (["Eve"], [])
    for url, lookup in [(PEOPLE, "email__startswith"), (LOG, "author__email"), (PEOPLE, "subject")]:
        assert desk.get(url, {lookup: "e"}).status_code == 400


@pytest.mark.parametrize("url", [PEOPLE, LOG, QUEUE, "/admin/", f"{PEOPLE}%00/change/"])
def test_odd_addresses_are_no_server_error(desk, anon, settings, url):
    name = settings.SESSION_COOKIE_NAME
    anon.cookies[name] = desk.cookies[name].value
    queries = [
        "site=%00",
        "q=%00",
        "q=%ED%A0%80",
        f"p={'9' * 30}",
        "o=9.1",
        "standing=x",
        "place=.",
    ]

    assert max(anon.get(f"{url}?{query}").status_code for query in queries) < 500


def test_log_says_who_did_what_and_why(desk, lia, ana, news, write, staff):
    set_rules(news, hold_all=True)
    lia.post(f"{write(news, 'rude words', by=ana).url}/remove", json={"reason": "<i>rude</i>"})
    desk.undo(desk.act("approve", write(news, "kind words", "live", by=ana)))

    words = desk.words(LOG)

    assert "Lia Removed Ana rude words &lt;i&gt;rude&lt;/i&gt;" in words
    assert "Mia Approved Ana kind words (Every comment is held)" in words
    assert "Mia Undid “Approved” Ana" in words
    operator = staff(None, "operator")
    entry = desk.get(LOG).context["cl"].result_list[0]
    for view in ("add/", f"{entry.id}/change/", f"{entry.id}/delete/"):
        assert operator.post(LOG + view, {"post": "yes", "reason": "x"}).status_code == 404


def figures(client):
    days = client.get("/admin/").context["days"]
    return [(day["comments"], day["live_comments"], day["waiting"]) for day in days]


def test_overview_keeps_each_days_figures(desk, staff, news, blog, write):
    operator = staff(None, "operator")
    write(news, "live", "live")
    write(blog, "theirs")
    set_rules(news, hold_all=True)
    held = write(news, "held")
    assert figures(desk)[-2:] == [(0, 0, 0), (1, 1, 1)]

    tasks.count_days()
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        tasks.count_days()
        desk.act("approve", held)
        tasks.count_days()
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert figures(desk)[-3:] == [(1, 1, 1), (0, 0, 0), (0, 0, 0)]
        assert figures(operator)[-3] == (2, 1, 1)


def test_overview_shows_imported_days(desk, news, write):
    write(news, "old")
    Comment.objects.update(created=timezone.now() - timedelta(days=5))

    announce_import(news.name)
    run_workers()

    assert figures(desk)[-6] == (1, 0, 0)


def test_overview_greets_newcomers(staff, news, settings):
    nobody = staff(None, "moderator")
    assert "Ask a site's owner for an invitation" in nobody.get("/admin/").text
    settings.SIGNUP_ENABLED = True
    assert "Add your site" in nobody.get("/admin/").text
    assert "Set up The News" in staff(news, "owner").get("/admin/").text
