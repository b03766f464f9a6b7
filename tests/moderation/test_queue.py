import re
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from core.refusals import Busy
from live.actions import create_video
from live.models import LiveComment
from moderation import batches, search
from moderation.acts import sweeps
from sites.models import Commenter
from tests.cast import set_rules
from tests.moderation.conftest import QUEUE, logged
from tests.shortcuts import run_workers


def on_screen(desk, **query):
    """Each card as the page's script names it, oldest first."""
    cards = desk.get(QUEUE, query).context["cards"]
    return [f"{card.key}@{card.post.revision}@{card.stamp}" for card in reversed(cards)]


def poll(desk, shown, **query):
    answer = desk.get(f"{QUEUE}changes/", {"shown": shown, **query}).json()
    return answer | {"cards": [html.fromstring(card) for card in answer["cards"]]}


def change_of(card):
    return card.find_class("hb-change")[0].text_content(), "data-decided" in card.attrib


def test_card_gives_reason_parent_page_and_history(desk, ana, cy, lia, news, write):
    parent = write(news, "Will it fly?", by=cy)
    lia.post(f"{write(news, 'earlier', by=ana).url}/remove")
    set_rules(news, held_words="rubbish")
    write(news, "What <b>rubbish</b>", by=ana, parent=parent)
    write(news, "live rubbish", "live")

    words = desk.words(QUEUE)

    assert "Held: has the word “rubbish” Reply to Cy: Will it fly?" in words
    assert "What &lt;b&gt;rubbish&lt;/b&gt; p9 History: 1 held, 1 removed" in words
    assert "live rubbish Live Launch night" in words


def test_each_tab_holds_its_own(desk, ana, guest, news, write, kind):
    write(news, "published", kind)
    ana.post(f"{write(news, 'reported', kind).url}/report")
    desk.act("remove", write(news, "removed", kind))
    desk.act("spam", write(news, "spam", kind))
    advert = "Check out my channel and subscribe! Free money at http://bit.ly/win"
    write(news, advert, kind, by=guest(news))
    set_rules(news, hold_all=True)
    write(news, "held", kind)

    assert {tab: desk.listed(tab=tab) for tab in search.TABS} == {
        "review": ["held", advert, "reported"],
        "held": ["held", advert],
        "reported": ["reported"],
        "likely": [advert],
        "published": ["reported", "published"],
        "removed": ["removed"],
        "spam": ["spam"],
        "all": ["held", advert, "spam", "removed", "reported", "published"],
    }


def test_search_by_text_author_and_page(desk, ana, cy, news, write):
    write(news, "ÜBER die Brücke, 100%", by=ana, page="https://news.org/bridges")
    write(news, "火箭发射了", by=cy)
    live = write(news, "über alles", "live", by=cy)

    def found(**query):
        return desk.listed(tab="all", **query)

    assert found(q="über") == ["über alles", "ÜBER die Brücke, 100%"]
    assert found(q="brücke über") == found(q="%") == found(by="an") == ["ÜBER die Brücke, 100%"]
    assert found(page="bridges") == found(page="http://www.news.org/bridges/") == found(by="ana")
    assert found(q="发射") == found(page="p9") == ["火箭发射了"]
    assert found(page="launch") == found(place=live.key[:16]) == ["über alles"]
    assert found(author=cy.commenter.id) == ["über alles", "火箭发射了"]
    assert found(page="http://[") == []


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 6), st.sampled_from(["hit", "miss"])), max_size=20))
def test_paging_a_search_finds_each_match_once(news, monkeypatch, rows):
    monkeypatch.setattr(search, "POSTS_PER_SCREEN", 2)
    monkeypatch.setattr(search, "SEARCHED_PER_REQUEST", 3)
    video, start = create_video(site=news, title="Show"), datetime(2020, 1, 1, tzinfo=UTC)
    comments = LiveComment.objects.bulk_create(
        LiveComment(site=news, video=video, text=text, created=start + timedelta(seconds=second))
        for second, text in rows
    )
    asked = search.Search([news.name], "all", place=video.id, text="hit")

    found, cursor = asked.find()
    while cursor:
        more, cursor = asked.find(cursor)
        found += more

    hits = [comment for comment in comments if comment.text == "hit"]
    assert found == sorted(hits, key=lambda comment: (comment.created, comment.id), reverse=True)


def test_older_screens_and_a_steady_number_of_queries(desk, lia, news, write, monkeypatch):
    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            desk.listed(tab="all")
        return len(queries)

    monkeypatch.setattr(search, "POSTS_PER_SCREEN", 6)
    parent = write(news, "number 0")
    write(news, "number 1", "live")
    few = count_queries()
    for number in range(2, 8):
        write(news, f"number {number}", "live" if number % 2 else "nested", parent=parent)

    assert count_queries() == few
    older = desk.get(QUEUE, {"tab": "all"}).context["older"]
    rest = desk.get(f"{QUEUE}cards/", {"tab": "all", "before": str(older)}).json()
    assert (re.findall(r"number \d", str(rest["cards"])), rest["older"]) == (
        ["number 1", "number 0"],
        "",
    )


@pytest.mark.parametrize("act", ["approve", "remove", "spam"])
def test_bulk_act_and_its_undo(desk, news, write, read, act):
    set_rules(news, hold_newcomers=True)
    comments = [write(news, "nested"), write(news, "live", "live")]

    answer = desk.act(act, *comments, reason="because")
    assert (desk.listed(), answer.counts["review"]) == ([], "0")
    assert " 2 comments" in answer.message
    assert all(" data-own data-off-tab>" in card for card in answer.cards)

    assert desk.undo(answer).message == "Undid 2 acts."
    assert [(each.state(), each.row().reason) for each in comments] == [("held", "newcomer")] * 2
    assert (read(news).count, comments[0].row().author.is_newcomer) == (0, True)
    assert logged() == [("Mia", act, "because")] * 2 + [("Mia", "undo", "")] * 2


def test_undo_reopens_reports_once_and_spares_later_decisions(desk, ana, lia, news, write):
    comment = write(news, "dubious")
    ana.post(f"{comment.url}/report")

    dismissal = desk.act("approve", comment)
    assert desk.listed() == []
    desk.undo(dismissal)
    assert desk.listed() == ["dubious"]
    assert desk.undo(dismissal).message == "Mia has already undone that."

    removal = desk.act("remove", comment)
    lia.post(f"{comment.url}/spam")
    refusal = "That cannot be undone: Lia marked this comment as spam afterwards."
    assert (desk.undo(removal).message, comment.state()) == (refusal, "spam")


@pytest.mark.parametrize(
    ("remove", "left"), [("chat", ["other", "chosen"]), ("cited", ["other"]), ("all", [])]
)
def test_ban_and_its_undo(desk, ana, news, write, remove, left):
    chosen = write(news, "chosen", by=ana)
    write(news, "other", by=ana)
    write(news, "live", "live", by=ana)

    answer = desk.act("ban", chosen, remove=remove, minutes="60")
    assert desk.listed(tab="published") == left
    assert Commenter.objects.get(id=ana.commenter.id).is_banned

    desk.undo(answer)
    assert desk.listed(tab="published") == ["live", "other", "chosen"]
    assert write(news, "back", by=ana).state() == "visible"


def test_refused_ban_does_not_stop_the_rest(desk, lia, person, news, write):
    staff, reader = write(news, "staff", by=lia), write(news, "reader", by=person(news, "Ben"))

    answer = desk.act("ban", staff, reader, remove="cited")

    assert answer.message.startswith("Banned Ben for good, removing 1 comment. Lia helps to run")
    assert desk.listed(tab="published") == ["staff"]


def test_trust_and_its_undo(desk, ana, news, write):
    set_rules(news, hold_all=True)

    answer = desk.act("trust", write(news, "one", by=ana))
    assert write(news, "two", by=ana).state() == "visible"
    desk.undo(answer)
    assert write(news, "three", by=ana).state() == "held"


def test_bad_input_is_refused(desk, news, write):
    comment = write(news, "fine")
    for query in [{"tab": "x"}, {"q": "\0"}, {"before": "2020-13-45_x"}, {"by": "x" * 999}]:
        assert desk.get(f"{QUEUE}cards/", query).status_code == 400
    for fields in [
        {"act": "rewrite", "text": "changed"},
        {"act": "undo", "entries": ["9" * 30]},
        {"act": "remove", "posts": ["\0"]},
        {"act": "remove", "posts": [comment.key] * 201},
        {"act": "ban", "minutes": "-1"},
        {"act": "remove", "posts": [f"{comment.key}@x"]},
        {"act": "remove", "shown": [""]},
    ]:
        assert desk.post(f"{QUEUE}act/", {"posts": comment.key} | fields).status_code == 400

    assert (desk.listed(tab="published"), logged()) == (["fine"], [])


@pytest.mark.parametrize("act", ["approve", "ban"])
def test_a_changed_comment_stops_the_act_for_itself_alone(desk, ana, lia, news, write, kind, act):
    set_rules(news, hold_all=True)
    advert, other = write(news, "advert", kind, by=ana), write(news, "other", by=ana)
    shown = on_screen(desk)
    lia.post(f"{advert.url}/spam")

    answer = desk.act(act, posts=shown, shown=shown, remove="cited")

    assert answer.message.endswith("1 comment. Lia marked this comment as spam.")
    assert (advert.state(), other.state()) == ("spam", "removed" if act == "ban" else "visible")
    assert [change_of(html.fromstring(card)) for card in answer.cards] == [
        ("Lia marked this comment as spam.", True),
        ("", False),
    ]


def test_an_edit_stops_an_approval_and_comes_back_on_the_card(desk, ana, news, write):
    set_rules(news, hold_all=True)
    comment = write(news, "kind", by=ana)
    shown = on_screen(desk)
    ana.patch(comment.url, json={"text": "a threat"})

    answer = desk.act("approve", posts=shown, shown=shown)

    card = html.fromstring(answer.cards[0])
    assert (comment.state(), answer.message) == ("held", "Its author edited this comment.")
    assert ("a threat" in card.text_content(), change_of(card)) == (True, (answer.message, False))


def test_a_poll_sends_only_what_changed_and_says_who_did_it(desk, ana, cy, lia, news, write, kind):
    reported = write(news, "reported", kind)
    ana.post(f"{reported.url}/report")
    set_rules(news, hold_all=True)
    advert = write(news, "advert", kind)
    write(news, "untouched", kind)
    shown = on_screen(desk)
    assert poll(desk, shown) == {"cards": []}

    lia.post(f"{reported.url}/approve")
    lia.post(f"{advert.url}/spam")

    answer = poll(desk, [*shown, "gone.gone@0"])
    assert list(map(change_of, answer["cards"])) == [
        ("Lia approved this comment.", True),
        ("Lia marked this comment as spam.", True),
    ]
    assert (answer["counts"]["review"], answer["missing"]) == ("1", ["gone.gone"])


def test_a_quiet_poll_takes_a_steady_number_of_queries(desk, news, write):
    def count_queries():
        write(news, "nested"), write(news, "live", "live")
        shown = on_screen(desk, tab="all")
        with CaptureQueriesContext(connection) as queries:
            assert poll(desk, shown, tab="all") == {"cards": []}
        return len(queries)

    assert count_queries() == count_queries() == count_queries()


def test_a_card_from_before_a_merge_still_works(desk, staff, news, write):
    set_rules(news, hold_all=True)
    moved, stays = write(news, "moved", page="old"), write(news, "stays", page="new")
    shown = on_screen(desk)[:1]
    staff(news, "owner").post(
        f"/admin/comments/page/{moved.row().page_id}/move/",
        {"to": "new", "merge_into": stays.row().page_id},
    )

    [card] = poll(desk, shown)["cards"]
    assert card.get("data-asked") == moved.key != card.get("data-key") == moved.row().key
    assert change_of(card) == ("", False)
    assert desk.act("approve", posts=shown).message == "Approved 1 comment."


def test_an_interrupted_undo_of_110_bans_is_finished_by_repeating_it(desk, news, monkeypatch):
    video = create_video(site=news, title="Show")
    people = Commenter.objects.bulk_create(
        Commenter(site=news, provider="guest", subject=n, name=f"Bot {n}") for n in range(110)
    )
    comments = LiveComment.objects.bulk_create(
        LiveComment(site=news, video=video, author=each, text="Buy") for each in people
    )
    bans = desk.act("ban", *comments)
    assert bans.message == "Banned 110 people for good, removing 110 comments."

    def undo_half(*, moderator, entry, undo=batches.undo):
        if entry.id < bans.entries[100]:
            raise Busy
        return undo(moderator=moderator, entry=entry)

    with monkeypatch.context() as patch:
        patch.setattr(batches, "undo", undo_half)
        assert sorted(desk.undo(bans).entries) == bans.entries[:100]

    assert desk.undo(bans).message == "Undid 100 acts."
    assert not Commenter.objects.exclude(banned_until=None).exists()
    assert not LiveComment.objects.exclude(state="visible").exists()


def test_a_large_removal_says_that_the_rest_follows(desk, ana, news, write, monkeypatch):
    monkeypatch.setattr(sweeps, "BATCH_POSTS", 1)
    monkeypatch.setattr(sweeps, "BATCHES_AT_ONCE", 2)
    comments = [write(news, f"number {number}", by=ana) for number in range(3)]

    assert desk.act("ban", comments[0], remove="all", minutes=60).message == (
        "Banned Ana for 1 hour, removing 3 comments. "
        "The rest of the comments follow within moments."
    )
    run_workers()
    assert desk.listed(tab="published") == []


def test_a_shorter_ban_says_that_the_longer_stands(desk, ana, news, write):
    first, second = write(news, "first", by=ana), write(news, "second", by=ana)
    desk.act("ban", first)

    assert desk.act("ban", first, minutes=10).message == "Ana is already banned for good."
    answer = desk.act("ban", second, minutes=10, remove="cited")
    assert answer.message == "Removed 1 comment. Ana is already banned for good."


def test_a_reported_guest_who_left_can_be_banned_or_dismissed(desk, ana, guest, news, write, kind):
    troll = guest(news)
    comment = write(news, "abuse", kind, by=troll)
    ana.post(f"{comment.url}/report")
    troll.delete("/account")
    run_workers()

    [card] = html.fromstring(desk.get(QUEUE).text).find_class("hb-post")
    assert card.get("aria-label") == "Comment by Deleted account"
    assert card.xpath(".//button/@value") == ["remove", "ban"]
    assert desk.act("ban", comment).message == "Banned a deleted account for good."
    dismissal = desk.act("remove", comment)
    assert desk.listed() == []
    desk.undo(dismissal)
    assert desk.listed() == [""]
