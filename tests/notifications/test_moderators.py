from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from comments.actions import merge_pages
from comments.models import Page
from core.redis import get_redis
from live.kind import LIVE
from live.models import Video
from moderation.acts import Removal, undo
from notifications.models import Watch
from notifications.subscribers import next_digest
from posting.drafts import Draft
from posting.pipeline import post_comments
from sites.models import Role
from tests.cast import set_rules
from tests.shortcuts import act, run_workers

PAGE = "/admin/notifications/watch/"


@pytest.fixture
def watcher(staff, news, mailbox):
    """A moderator of news.org who makes a choice and confirms their address, in the admin."""

    def choose(choice, confirms=True):
        client = staff(news, "moderator")
        client.post(PAGE, {"site": news.name, "choice": choice})
        if confirms:
            client.post(PAGE, {"confirm": ""})
            client.post(mailbox[-1].links[0])
        return client

    set_rules(news, held_words="crash")
    return choose


def test_each_choice_gets_its_own_mail(watcher, news, blog, post, deliver):
    held, every, _, _ = (watcher(each).account.email for each in ("held", "every", "digest", ""))
    post(news, "Liftoff")
    post(blog, "Elsewhere")
    assert [(m["To"], m["Subject"]) for m in deliver()] == [(every, "The News: 1 new comment")]

    post(news, "It will crash")
    mails = deliver()
    assert {mail["To"] for mail in mails} == {held, every}
    assert mails[0]["Subject"] == "The News: 1 comment waiting"
    assert "(Has a held word)\n> It will crash" in mails[0].text


def test_the_mail_links_to_the_queue_and_can_be_stopped(watcher, news, post, deliver, anon):
    client = watcher("held")
    post(news, "It will crash")
    queue, stop = deliver()[0].links

    assert "It will crash" in client.get(queue).text
    anon.post(stop)
    assert not Watch.objects.exists()


def test_an_earlier_link_stops_mail_that_was_chosen_again(watcher, news, post, deliver, anon):
    client = watcher("held")
    post(news, "It will crash")
    stop = deliver()[0].links[-1]
    anon.post(stop)
    client.post("/admin/notifications/watch/", {"site": news.name, "choice": "every"})
    colleague = watcher("every")

    assert "Stop mail from The News?" in anon.get(stop).text
    assert "You are unsubscribed" in anon.post(stop).text
    assert Watch.objects.get().account == colleague.account


def test_a_digest_comes_once_a_day_without_what_was_removed(watcher, news, lia, post, deliver):
    watcher("digest")
    _, _, removed = (post(news, text) for text in ("Liftoff", "It will crash", "Rude"))
    assert deliver() == []
    lia.post(f"/comments/{removed.id}/remove")

    with time_machine.travel(timezone.now() + timedelta(days=1)):
        [digest] = deliver()
        assert deliver() == []
    assert digest["Subject"] == "The News: 1 comment waiting, 1 new comment"
    assert "Rude" not in digest.text


@given(st.integers(0, 2**32))
def test_the_next_digest_is_within_a_day_at_seven(seconds):
    now = datetime.fromtimestamp(seconds, UTC)

    assert timedelta() < next_digest(now) - now <= timedelta(days=1)
    assert f"{next_digest(now):%T}" == "07:00:00"


def test_a_flood_makes_five_mails_and_then_one_for_the_rest(watcher, news, post, deliver):
    watcher("every")
    mails = []
    for number in range(28):
        post(news, f"Comment {number}")
        mails += deliver()
    assert len(mails) == 5

    get_redis().flushdb()  # The limit's window ends.
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        [rest] = deliver()
    assert rest["Subject"] == "The News: 23 new comments"
    assert "Not shown: 3" in rest.text


def test_a_live_flood_makes_one_mail(watcher, news, ana, deliver):
    watcher("every")
    set_rules(news, posts_per_minute=2000)
    video = Video.objects.create(site=news, title="Launch")
    mails = []
    with time_machine.travel(timezone.now().replace(minute=30)):
        for text in ("fine", "crash", "crash", "fine"):
            post_comments(LIVE, video.id, [Draft(ana.commenter, text) for _ in range(300)])
            mails += deliver()

    [mail] = mails
    assert "300 live comments on Launch" in mail.text


def test_no_mail_to_an_unconfirmed_address_or_a_former_moderator(watcher, news, post, deliver):
    unconfirmed = watcher("every", confirms=False)
    Role.objects.filter(account=watcher("every").account).delete()
    moved = watcher("every").account
    moved.email = "moved@example.org"
    moved.save()
    post(news, "Liftoff")

    assert deliver() == []
    assert "Confirm your address" in unconfirmed.get(PAGE).text


def test_staff_choose_for_their_own_sites_only(watcher, blog, staff):
    client = watcher("digest")
    assert client.post(PAGE, {"site": blog.name, "choice": "every"}).status_code == 404
    for bad in ({"site": "news.org", "choice": "hourly"}, {"site": "\0"}, {}):
        assert "Choose one of" in client.post(PAGE, bad, follow=True).text

    assert list(Watch.objects.values_list("site", "choice")) == [("news.org", "digest")]
    assert "blog.net" not in client.get(PAGE, {"q": "log"}).text
    assert "blog.net" in staff(None, "operator").get(PAGE, {"q": "log", "p": "x"}).text


def test_with_no_mail_server_the_admin_says_why(staff, news):
    client = staff(news, "owner")
    page = client.post(PAGE, {"site": news.name, "choice": "every"}, follow=True).text

    assert ("EMAIL_URL" in page, "A daily digest" in page) == (True, False)
    assert not Watch.objects.exists()


@pytest.mark.parametrize("kind", ["nested", "live"])
def test_reports_that_hold_an_old_approved_comment_are_mailed(
    watcher, news, lia, cy, write, deliver, kind
):
    watcher("held")
    set_rules(news, reports_to_hold=1)
    comment = write(news, "It will crash", kind)
    assert len(deliver()) == 1
    lia.post(f"{comment.url}/approve")
    type(comment.row()).objects.update(created=timezone.now() - timedelta(days=40))

    cy.post(f"{comment.url}/report")

    assert [mail["Subject"] for mail in deliver()] == ["The News: 1 comment waiting"]


def test_what_an_undo_or_a_restore_brings_back_is_not_mailed(
    watcher, news, eve, ana, lia, post, deliver
):
    eve.put("/account/mail", json={"replies": False})
    question = post(news, "Will it land?", by=eve)
    reply, _ = (post(news, text, question, by=ana) for text in ("Yes", "It will crash"))
    assert deliver() == []
    watcher("every")
    eve.put("/account/mail", json={"replies": True})

    ban = act("ban", lia.commenter, person=ana.commenter, remove=Removal.ALL)
    undo(moderator=lia.commenter, entry=ban)
    for name in ("remove", "restore"):
        assert lia.post(f"/comments/{reply.id}/{name}").status_code == 204

    assert deliver() == []


@pytest.mark.parametrize("is_noticed", [False, True])
def test_pending_mail_follows_a_merge(watcher, news, eve, post, deliver, is_noticed):
    watcher("held")
    question = post(news, "Will it land?", by=eve)
    for text in ("Yes", "It will crash"):
        post(news, text, question)
    post(news, "Elsewhere", page="p10")
    if is_noticed:
        run_workers()
    source, target = Page.objects.order_by("created")

    merge_pages(source=source, target=target)

    assert sorted("> Yes" in mail.text for mail in deliver()) == [False, True]
