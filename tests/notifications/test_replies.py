from datetime import timedelta

import pytest
import time_machine
from django.core import signing
from django.core.cache import cache
from django.utils import timezone

from events.models import StoredEvent
from notifications import actions
from notifications.models import Notice, Subscription
from notifications.tasks import forget_notices
from tests.cast import set_rules

ON, OFF = {"replies": True}, {"replies": False}


@pytest.fixture
def question(eve, news, post):
    return post(news, "Will it land?", by=eve)


def test_a_reply_is_mailed_once_with_its_text_and_link(eve, news, ana, post, deliver):
    body = {"site": news.name, "page": "https://news.org/launch", "title": "Launch day"}
    asked = eve.post("/comments", json=body | {"text": "Will it land?"}).json()
    reply = post(news, "Yes & <b>no</b>\n\nMaybe", asked["id"], by=ana, page=body["page"])

    [mail] = deliver()

    assert (mail.recipients, mail["Subject"]) == (
        ["eve@example.org"],
        "Ana replied to you on The News",
    )
    assert mail.text.startswith("Ana · Launch day\n> Yes & <b>no</b>\n> \n> Maybe\n")
    assert mail.links[0] == f"https://news.org/launch#hubbub-{reply.id}"
    assert deliver() == []
    assert not StoredEvent.objects.exclude(pending=[]).exists()


def test_a_held_reply_is_not_mailed_until_it_is_approved(question, news, lia, post, deliver):
    set_rules(news, hold_all=True)
    reply = post(news, "Yes", question)
    assert (reply.state, deliver()) == ("held", [])

    lia.post(f"/comments/{reply.id}/approve")
    assert len(deliver()) == 1

    lia.post(f"/comments/{reply.id}/remove")
    lia.post(f"/comments/{reply.id}/approve")
    assert deliver() == []


def test_no_mail_about_ones_own_reply_or_a_removed_one(question, eve, news, lia, post, deliver):
    post(news, "Anyone?", question, by=eve)
    lia.post(f"/comments/{post(news, 'Rude', question).id}/remove")

    assert deliver() == []


def test_reply_mail_is_opt_in(question, eve, news, post, deliver):
    assert eve.put("/account/mail", json=OFF).json() == {"replies": "off"}
    post(news, "Yes", question)

    assert deliver() == []


def test_a_mail_program_unsubscribes_in_one_click(question, eve, anon, news, post, deliver):
    post(news, "Yes", question)
    [mail] = deliver()
    link = mail["List-Unsubscribe"].strip("<> ")
    assert (mail["List-Unsubscribe-Post"], mail.links[-1]) == ("List-Unsubscribe=One-Click", link)

    assert "Stop mail from The News?" in anon.get(link).text
    assert anon.post(link[:-1]).status_code == 404
    assert anon.post(link.replace("/stop/", "/confirm/")).status_code == 404
    assert eve.get("/account/mail").json() == {"replies": "on"}

    for _ in range(2):
        assert "unsubscribed" in anon.post(link, data={"List-Unsubscribe": "One-Click"}).text
    post(news, "No", question)
    assert deliver() == []


def test_an_earlier_link_unsubscribes_after_subscribing_again(
    question, eve, anon, news, post, deliver
):
    post(news, "Yes", question)
    link = deliver()[0].links[-1]
    anon.post(link)
    eve.put("/account/mail", json=ON)

    assert "Stop mail from The News?" in anon.get(link).text
    assert "You are unsubscribed" in anon.post(link).text
    post(news, "No", question)
    assert deliver() == []


def test_a_link_that_names_a_row_works_or_says_that_it_cannot(eve, anon, news):
    link = f"/mail/stop/{signing.dumps([news.name, Subscription.objects.get().pk], salt='stop')}"
    for _ in range(2):
        assert "You are unsubscribed" in anon.post(link).text
    assert eve.get("/account/mail").json() == {"replies": "off"}

    eve.put("/account/mail", json=ON)

    for answer in (anon.get(link), anon.post(link)):
        assert (answer.status_code, "newest mail" in answer.text) == (404, True)


def test_an_sso_address_gets_only_a_confirmation_until_confirmed(
    news, person, anon, post, deliver, mailbox
):
    sam = person(news, "Sam", email="sam@example.org")
    question = post(news, "Will it land?", by=sam)
    for _ in range(2):
        assert sam.put("/account/mail", json=ON).json() == {"replies": "pending"}
    [confirmation] = mailbox
    anon.get(confirmation.links[0])
    post(news, "Yes", question)
    assert deliver() == []

    anon.post(confirmation.links[0])
    post(news, "No", question)
    assert [mail.recipients for mail in deliver()] == [["sam@example.org"]]


def test_a_confirmation_does_not_follow_a_changed_claim(news, person, anon, post, deliver, mailbox):
    sam = person(news, "Sam", email="sam@example.org")
    sam.put("/account/mail", json=ON)
    anon.post(link := mailbox[0].links[0])
    question = post(news, "Will it land?", by=sam)

    person(news, "Sam", email="other@example.org")
    post(news, "Yes", question)
    assert deliver() == []

    assert sam.put("/account/mail", json=ON).json() == {"replies": "pending"}
    assert anon.post(link).status_code == 404


def test_confirmations_are_limited_and_a_failed_one_can_be_retried(news, person, mailbox):
    sam = person(news, "Sam", email="sam@example.org")
    mailbox.refusals["sam@example.org"] = "450 Try later"
    assert sam.put("/account/mail", json=ON).is_error
    assert sam.get("/account/mail").json() == {"replies": "off"}

    mailbox.refusals.clear()
    for _ in range(8):
        sam.put("/account/mail", json=ON)
        sam.put("/account/mail", json=OFF)
    assert len(mailbox) == 4


def test_it_is_unavailable_without_an_address_or_a_mail_server(eve, ana, guest, news, settings):
    for client in (ana, guest(news)):
        assert client.get("/account/mail").json() == {"replies": "unavailable"}
        assert client.put("/account/mail", json=ON | {"email": "a@example.org"}).status_code == 403

    settings.MAIL_ENABLED = False
    assert eve.get("/account/mail").json() == {"replies": "unavailable"}


def test_the_mail_speaks_the_language_it_was_asked_for_in(question, eve, ana, news, post, deliver):
    eve.put("/account/mail", json=OFF)
    eve.put("/account/mail", json=ON | {"language": "ja"})
    post(news, "はい", question, by=ana)

    assert deliver()[0]["Subject"].strip() == "The News で Ana さんから返信がありました"


def test_a_pile_on_is_gathered(question, news, post, deliver):
    post(news, "One", question)
    post(news, "Two", question)
    [mail] = deliver()

    assert mail["Subject"] == "New replies to you on The News"
    assert mail.text.index("> One") < mail.text.index("> Two")


def test_mail_waits_for_a_server_that_is_away(question, news, post, deliver, settings, dead_port):
    post(news, "Yes", question)
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, dead_port
    assert deliver() == []

    settings.EMAIL_PORT = port
    assert len(deliver()) == 1


@pytest.mark.parametrize(("answer", "later"), [("450 Try later", 1), ("550 No such user", 0)])
def test_only_a_passing_refusal_is_retried(question, news, post, deliver, mailbox, answer, later):
    post(news, "Yes", question)
    mailbox.refusals["eve@example.org"] = answer
    deliver()
    mailbox.refusals.clear()
    assert deliver() == []

    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        assert len(deliver()) == later


def test_a_second_worker_leaves_the_mail_to_the_first(question, news, post, deliver):
    post(news, "Yes", question)
    cache.add("sending-mail", True)
    assert deliver() == []

    cache.delete("sending-mail")
    assert len(deliver()) == 1


def test_nothing_is_kept_of_an_erased_reader_or_an_old_notice(question, eve, news, post, deliver):
    post(news, "Yes", question)
    deliver()
    forget_notices()
    assert Notice.objects.count() == 1

    with time_machine.travel(timezone.now() + timedelta(days=31)):
        forget_notices()
    actions.forget_reader(eve.commenter)
    assert (Notice.objects.count(), Subscription.objects.count()) == (0, 0)
