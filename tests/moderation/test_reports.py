from datetime import timedelta

from django.utils import timezone

from comments.actions import merge_pages
from comments.models import Page
from moderation import tasks
from moderation.models import Report
from tests.cast import set_rules
from tests.moderation.conftest import QUEUE, logged


def report(comment, *readers, reason=""):
    for reader in readers:
        assert reader.post(f"{comment.url}/report", json={"reason": reason}).status_code == 204


def test_enough_different_readers_hold_a_comment(ana, cy, person, news, write, kind, desk):
    comment = write(news, "dubious", kind)

    report(comment, ana, ana, cy, reason="off topic")
    assert comment.state() == "visible"
    assert desk.listed() == desk.listed(tab="reported") == ["dubious"]
    assert "2 reports dubious Reported: off topic" in desk.words(QUEUE)

    report(comment, person(news))
    assert comment.state() == "held"
    assert desk.listed() == ["dubious"]
    assert logged() == [("Readers", "hold", "Reports: 3")]


def test_guests_at_one_address_count_once(guest, news, write):
    comment = write(news, "dubious")

    report(comment, *(guest(news, f"Gus {n}") for n in range(4)), guest(news, "Flo", "127.0.0.2"))

    assert (comment.state(), Report.objects.count()) == ("visible", 2)


def test_approved_comment_is_not_held_again_by_the_same_reports(lia, ana, cy, person, news, write):
    set_rules(news, reports_to_hold=2)
    comment = write(news, "dubious")
    report(comment, ana, cy)
    lia.post(f"{comment.url}/approve")

    report(comment, ana, cy, person(news))
    assert comment.state() == "visible"
    report(comment, person(news))
    assert comment.state() == "held"


def test_reports_hold_neither_staff_nor_anyone_when_turned_off(lia, ana, news, write, desk):
    set_rules(news, reports_to_hold=1)
    report(write(news, "staff", by=lia), ana)
    set_rules(news, reports_to_hold=0)
    report(write(news, "reader"), ana)

    assert (desk.listed(tab="held"), desk.listed()) == ([], ["reader", "staff"])


def test_who_and_what_cannot_be_reported(lia, ana, ben, guest, news, write):
    own, hidden = write(news, "own", by=ana), write(news, "hidden", by=guest(news))
    lia.post(f"{hidden.url}/ban", json={"remove_all": True})

    assert ana.post(f"{own.url}/report").status_code == 400
    assert ben.post(f"{own.url}/report").status_code == 403
    assert ana.post(f"{hidden.url}/report").status_code == 404
    report(own, guest(news, "Banned guest again"))
    assert not Report.objects.exists()


def test_reporting_is_rate_limited(ana, news, write):
    comment = write(news, "dubious")

    assert [ana.post(f"{comment.url}/report").status_code for _ in range(21)][-2:] == [204, 429]


def test_tidying_forgets_addresses_and_follows_comments(ana, guest, news, write, desk):
    moved, gone = write(news, "moved", page="old"), write(news, "gone", by=ana)
    for comment in (moved, gone):
        report(comment, guest(news))
    Report.objects.update(created=timezone.now() - timedelta(days=31))
    ana.delete(gone.url)
    source, target = (Page.objects.get(id=each.key[:12]) for each in (moved, gone))
    merge_pages(source=source, target=target)

    tasks.tidy_reports()

    assert desk.listed() == ["moved"]
    assert [row.address_hash for row in Report.objects.all()] == [""]
