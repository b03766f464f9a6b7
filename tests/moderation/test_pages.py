"""People, the log and the overview."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from lxml import html

from comments.models import Comment
from events.log import announce_import
from moderation import tasks
from sites.models import FOR_GOOD, Commenter
from tests.cast import set_rules
from tests.moderation.conftest import QUEUE, logged
from tests.shortcuts import run_workers

PEOPLE, LOG = "/admin/moderation/person/", "/admin/moderation/logentry/"


def names(desk, **query):
    return [person.name for person in desk.get(PEOPLE, query).context["cl"].result_list]


def find_button(client, url, label, place=0):
    """Returns a function that presses it on the page as it is now, and gives the next's words."""
    page = html.fromstring(client.get(url).text)
    button = page.xpath("//button[normalize-space()=$label]", label=label)[place]
    [form] = page.xpath("//form[@id=$id]", id=button.get("form", "")) or button.xpath(
        "ancestor::form"
    )
    values = [*form.form_values(), (button.get("name", "button"), button.get("value", ""))]
    data = {name: [v for n, v in values if n == name] for name, _ in values}
    return lambda **fields: client.words(client.post(form.action or url, data | fields).url)


def press(client, url, label, place=0, **fields):
    return find_button(client, url, label, place)(**fields)


def test_ban_unban_and_trust_from_a_persons_page(desk, ana, cy, news, write, read):
    write(news, "hers", by=ana)
    url = f"{PEOPLE}{ana.commenter.id}/change/"

    desk.post(url, {"act": "ban", "minutes": "1440", "remove": "all", "reason": "cool off"})
    assert (names(desk, standing="banned"), read(news).count) == (["Ana"], 0)
    assert "removing 1 comment · cool off" in desk.words(url)

    press(desk, url, "Unban")
    desk.post(url, {"act": "trust", "name": "Renamed"})
    assert (names(desk, standing="banned"), names(desk, standing="trusted")) == ([], ["Ana"])


def test_bulk_ban_skips_staff(desk, ana, cy, lia):
    ids = [client.commenter.id for client in (ana, cy, lia)]

    desk.post(PEOPLE, {"action": "ban", "_selected_action": ids})

    assert names(desk, standing="banned") == ["Cy", "Ana"]
    assert logged() == [("Mia", "ban", "")] * 2


def test_bulk_acts_offer_their_undo(desk, ana, cy):
    ids = [ana.commenter.id, cy.commenter.id]
    desk.post(PEOPLE, {"action": "ban_for_a_day", "_selected_action": ids})

    assert "Undid 2 acts." in press(desk, PEOPLE, "Undo")
    assert names(desk, standing="banned") == []


def test_only_a_ban_that_the_page_showed_is_shortened_or_lifted(desk, ana):
    url, person = f"{PEOPLE}{ana.commenter.id}/change/", Commenter.objects.filter(name="Ana")
    ban_as_not_banned = find_button(desk, url, "Ban")
    press(desk, url, "Ban", minutes=60)
    change, lift = find_button(desk, url, "Change the ban"), find_button(desk, url, "Unban")
    press(desk, url, "Change the ban")

    assert "Ana is already banned for good." in ban_as_not_banned(minutes=10)
    assert "Ana is already banned for good." in change(minutes=10)
    assert "has changed since you opened the page" in lift()
    assert person.get().banned_until == FOR_GOOD

    assert "Banned Ana for 10 minutes." in press(desk, url, "Change the ban", minutes=10)
    assert person.get().banned_until < timezone.now() + timedelta(minutes=11)


@pytest.mark.parametrize("page", ["log", "person", "overview"])
def test_a_colleagues_ban_is_undone_later(desk, lia, ana, news, write, kind, page):
    url = {"log": LOG, "person": f"{PEOPLE}{ana.commenter.id}/change/", "overview": "/admin/"}[page]
    published = write(news, "published", kind, by=ana)
    set_rules(news, hold_all=True)
    held = write(news, "held", kind, by=ana)
    lia.post(f"{published.url}/ban", json={"remove_all": True})
    undo = find_button(desk, url, "Undo")

    words = undo()

    assert "Undid 1 act." in words
    assert "Undone by Mia" in words
    assert (published.state(), held.state()) == ("visible", "held")
    assert "Mia has already undone that." in undo()


def test_log_refuses_an_overruled_undo_and_keeps_a_bans_removals_apart(desk, lia, ana, news, write):
    desk.act("remove", write(news, "rude", by=ana))
    lia.post(f"{write(news, 'swept away', by=ana).url}/ban", json={"remove_all": True})

    assert "cannot be undone: Lia banned this person afterwards." in press(desk, LOG, "Undo", 1)
    ban, removal = desk.get(LOG).context["cl"].result_list
    assert (ban.act, removal.cause) == ("ban", None)
    assert "Removed with a ban Ana swept away" in desk.words(LOG, ban=ban.id)
    assert desk.post(f"{LOG}undo/", {"next": "//elsewhere.example/"}).url == LOG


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
        f"ban={'9' * 30}",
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
