"""A form that was opened before someone else's change does not undo that change."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone
from lxml import html

from comments.access import find_page_id
from comments.actions import merge_pages, move_page, update_page
from comments.models import Page
from live.actions import create_video, start_video, update_video
from sites.actions import allow_origin
from sites.models import Account, Role, Site
from tests.cast import set_rules

RULES = "/admin/sites/site/news.org/change/"
OLD, NEW = "https://news.org/old", "https://news.org/new"


class Tab:
    """A change form, sent as a browser sends it. If refused, it holds the form that came back."""

    def __init__(self, client, path):
        self.client, self.path = client, path
        self.show(client.get(path))

    def show(self, response):
        page = html.fromstring(response.text)
        [form] = page.xpath("//form[contains(@id, '_form')]")
        self.values = dict.fromkeys(form.xpath(".//input[@type='hidden']/@name"), "")
        self.values.update(form.form_values())
        self.errors = " ".join(page.xpath("//*[contains(@class, 'errorlist')]//text()"))

    def save(self, **typed):
        values = self.values | typed
        sent = {name: "\r\n".join(str(value).splitlines()) for name, value in values.items()}
        response = self.client.post(self.path, sent)
        if response.status_code == 200:
            self.show(response)
        return response.status_code == 302


@pytest.fixture
def owner(staff, news):
    return staff(news, "owner")


@pytest.fixture
def open_page(news, post):
    def make(key):
        post(news, key, page=key)
        return Page.objects.get(id=find_page_id(news.name, key))

    return make


def page_tab(client, page):
    return Tab(client, f"/admin/comments/page/{page.id}/change/")


def test_rules_that_were_left_alone_keep_their_newer_values(owner, news):
    set_rules(news, banned_words="spam\neggs\n", hold_guests=True)
    tab = Tab(owner, RULES)
    set_rules(news, banned_words="ham", hold_all=True, hold_guests=False, max_length=9)
    allow_origin(site=news, origin="https://new.example")
    expected = Site.objects.values().get() | {"title": "Mine"}

    assert tab.save(title="Mine")
    assert Site.objects.values().get() == expected


@pytest.mark.parametrize(
    ("name", "theirs", "mine", "told"),
    [
        ("title", "Theirs", "Mine", "changed this to “Theirs”"),
        ("title", "", "Mine", "emptied this"),
        ("hold_links", "nobody", "everyone", "changed this to “From nobody”"),
        ("banned_words", "spam, ham", "bacon", "added “ham” and removed “eggs”"),
    ],
)
def test_a_conflict_is_shown_and_a_second_save_settles_it(owner, news, name, theirs, mine, told):
    set_rules(news, banned_words="spam, eggs")
    tab = Tab(owner, RULES)
    set_rules(news, **{name: theirs}, hold_all=True)
    saved = Site.objects.values_list(name, "max_length", "hold_all")

    assert not tab.save(**{name: mine}, max_length=9)
    assert told in tab.errors
    assert saved.get() == (theirs, 5000, True)

    assert tab.save()
    assert saved.get() == (mine, 9, True)


def test_the_same_edit_twice_is_no_conflict(owner):
    tab = Tab(owner, RULES)

    assert [tab.save(title="Mine", hold_all="on") for _ in range(2)] == [True, True]


def test_origins_are_added_to_and_removed_from_the_newer_list(owner, news):
    set_rules(news, origins=["https://a.example", "https://b.example", "https://c.example"])
    tab = Tab(owner, RULES)
    set_rules(news, origins=["https://a.example", "https://b.example", "https://d.example"])

    assert tab.save(origins="b.example, c.example\ne.example")
    assert Site.objects.get().hosts == ["b.example", "d.example", "e.example"]


def test_merged_origins_keep_to_the_limit(owner, news):
    tab = Tab(owner, RULES)
    set_rules(news, origins=[f"https://{number}.example" for number in range(50)])

    assert not tab.save(origins="mine.example")
    assert "at most 50" in tab.errors


def test_a_save_waits_for_a_change_in_flight_and_sees_it(owner, news, wait_for):
    tab = Tab(owner, RULES)

    def is_waiting():
        with connection.cursor() as cursor:
            # Not pg_locks: under Citus the wait is on a worker.
            cursor.execute("SELECT pg_stat_clear_snapshot()")
            cursor.execute(
                "SELECT FROM pg_stat_activity WHERE datname = current_database()"
                " AND state = 'active' AND wait_event IS NOT NULL AND query LIKE '%UPDATE'"
            )
            return cursor.rowcount

    def save():
        try:
            return tab.save(title="Mine")
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool, transaction.atomic():
        set_rules(news, title="Theirs")
        saving = pool.submit(save)
        wait_for(is_waiting)

    assert (saving.result(), Site.objects.get().title) == (False, "Theirs")


@pytest.mark.parametrize("alias", ["", "story-9"])
def test_a_page_keeps_a_merge_a_move_and_its_closing(owner, news, open_page, read, alias):
    source, page = open_page(OLD), open_page("p9")
    tab = page_tab(owner, page)
    merge_pages(source=source, target=page)
    move_page(page=page, to=NEW)
    update_page(page, closed=True)

    assert tab.save(title="Mine", aliases=f"p9\n{alias}")

    page.refresh_from_db()
    assert (page.title, page.url, page.closed) == ("Mine", NEW, True)
    assert {read(news, key).count for key in (OLD, NEW, alias or "p9")} == {2}


def test_a_moderator_does_not_reopen_a_page_by_saving_it(staff, news, open_page, read):
    page = open_page(OLD)
    tab = page_tab(staff(news, "moderator"), page)
    update_page(page, closed=True)

    assert tab.save()
    assert read(news, OLD).closed


def test_the_form_of_a_merged_page_leads_to_the_page_that_it_joined(owner, open_page):
    source, target = open_page(OLD), open_page(NEW)
    tab = page_tab(owner, source)
    merge_pages(source=source, target=target)

    answer = owner.post(tab.path, tab.values | {"title": "Mine"}, follow=True)

    assert (answer.context["original"], answer.context["original"].title) == (target, "")
    assert "has been merged into this page. Your changes were not saved." in answer.text


@pytest.fixture
def video(news):
    return create_video(site=news, title="Launch", starts_at=timezone.now() + timedelta(days=2))


def test_a_video_keeps_its_newer_start(owner, video):
    tab = Tab(owner, f"/admin/live/video/{video.id}/change/")
    update_video(video, starts_at=(later := video.starts_at + timedelta(days=1)))

    assert tab.save(title="Mine")
    video.refresh_from_db()
    assert (video.title, video.starts_at) == ("Mine", later)


def test_a_show_that_has_started_is_not_rescheduled(owner, video):
    tab = Tab(owner, f"/admin/live/video/{video.id}/change/")
    start_video(video)
    planned = video.starts_at

    assert not tab.save(title="Mine", starts_at_0="2099-01-01")
    assert "The show started" in tab.errors
    assert tab.save()
    video.refresh_from_db()
    assert (video.title, video.starts_at, video.state) == ("Mine", planned, "live")


def test_an_account_stays_switched_off_and_demoted(owner, staff):
    tab = Tab(staff(None, "operator"), f"/admin/sites/account/{owner.account.pk}/change/")
    account = Account.objects.filter(pk=owner.account.pk)
    account.update(is_active=False)
    Role.objects.update(kind="moderator")

    assert owner.account.password not in tab.values.values()
    assert tab.save(name="Mine")
    assert account.values_list("name", "is_active", "roles__kind").get() == (
        "Mine",
        False,
        "moderator",
    )


def test_a_dismissed_owner_does_not_get_the_role_back(owner, staff):
    tab = Tab(staff(None, "operator"), f"/admin/sites/account/{owner.account.pk}/change/")
    Role.objects.all().delete()

    assert tab.save(name="Mine")
    assert not Role.objects.exists()
