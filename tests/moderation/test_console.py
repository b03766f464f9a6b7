"""The console's calls, and the Video admin that leads to it."""

from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from live import actions
from live.models import LiveComment, Video
from moderation.console import feed
from moderation.console.buttons import BUTTONS
from posting.models import State
from sites.models import Commenter, Token


@pytest.fixture
def show(news):
    return actions.create_video(site=news, title="Launch")


@pytest.fixture
def desk(show):
    return f"/admin/live/video/{show.id}/console/"


def add(video, author, text, **fields):
    return LiveComment.objects.create(
        video=video, site=video.site, author=author.commenter, text=text, **fields
    )


def test_only_the_sites_own_staff_get_in(staff, news, blog, show, desk, ana):
    ours, theirs = staff(news, "moderator"), staff(blog, "owner")
    remove = {"act": "remove", "posts": add(show, ana, "Hello").key}
    their_desk = desk.replace(show.id, actions.create_video(site=blog, title="Other").id)

    for path in (desk, f"{desk}feed", f"{desk}chart", f"/admin/live/video/{show.id}/change/"):
        assert (ours.get(path).status_code, theirs.get(path).status_code) == (200, 404)
    assert theirs.post(f"{desk}act", remove).status_code == 404
    assert (
        theirs.post(f"{their_desk}act", remove).json()["message"]
        == "That comment no longer exists."
    )
    assert LiveComment.objects.get().state == State.VISIBLE

    entries = ours.post(f"{desk}act", remove).json()["entries"]
    theirs.post(f"{their_desk}act", {"act": "undo", "entries": entries})
    assert LiveComment.objects.get().state == State.REMOVED


def test_pages_of_a_search_reach_each_match_once(show, ana, monkeypatch):
    rows = [add(show, ana, "ab"[number % 3 == 0] + " 100%"[: number % 6]) for number in range(30)]

    @settings(max_examples=20)
    @given(st.integers(1, 8), st.integers(1, 35), st.sampled_from(["", "A", "b 1", "%", "_"]))
    def check(page_rows, search_rows, words):
        monkeypatch.setattr(feed, "PAGE_ROWS", page_rows)
        monkeypatch.setattr(feed, "SEARCH_ROWS", search_rows)
        pages = [feed.load_page(show, words=words)]
        while pages[-1].earlier:
            pages.append(feed.load_page(show, words=words, before=pages[-1].earlier))

        matches = [row.id for row in rows if all(w in row.text for w in words.lower().split())]
        assert [row.id for page in pages for row in page.rows] == sorted(matches, reverse=True)

    check()


def test_a_ban_takes_the_held_comment_that_led_to_it(staff, news, show, desk, ana):
    held = add(show, ana, "Buy now", state=State.HELD)

    staff(news, "moderator").post(f"{desk}act", {"act": "ban", "posts": held.key})

    assert Commenter.objects.get(id=ana.commenter.id).is_banned
    assert LiveComment.objects.get().state == State.REMOVED


def test_rows_show_decisions_and_bans_and_a_stale_act_stops(staff, news, show, desk, ana):
    mia, mo = staff(news, "moderator", "Mia"), staff(news, "moderator", "Mo")
    held = add(show, ana, "Buy now", state=State.HELD, author_name="Ana")

    def act(client, name, revision, **terms):
        fields = {"act": name, "posts": f"{held.key}@{revision}", **terms}
        return client.post(f"{desk}act", fields).json()["message"]

    def look():
        [row] = mo.get(f"{desk}feed", {"held": held.id}).json()["standing"]["decided"]
        return row["change"], row["ban"][:12], [BUTTONS[place].label for place in row["buttons"]]

    assert act(mia, "ban", 0, minutes=5) == "Banned Ana for 5 minutes, removing 1 comment."
    change = "Mia removed this comment with a ban."
    assert look() == (change, "Banned until", ["Restore", "Unban", "Ban"])
    assert act(mo, "approve", 0) == change

    assert act(mo, "ban", 1) == "Banned Ana for good."
    assert act(mia, "ban", 1, minutes=5) == "Ana is already banned for good."
    assert look() == (change, "Banned for g", ["Restore", "Unban"])


def test_a_switch_leaves_the_others_and_speaking_leaves_no_token(staff, news, show, desk):
    owner = staff(news, "owner")
    actions.update_video(show, members_only=True, slow_seconds=7, hearts=9)

    owner.post(f"{desk}act", {"act": "rules"})
    owner.post(f"{desk}act", {"act": "rules", "raid": "true"})
    owner.post(f"{desk}act", {"act": "say", "text": "Welcome"})

    answer = owner.get(f"{desk}feed").json()
    kept = {"raid": True, "members_only": True, "slow_seconds": 7, "hearts": 9}
    assert answer["standing"].items() >= kept.items()
    assert [(row["badge"], row["text"]) for row in answer["page"]["rows"]] == [("host", "Welcome")]
    assert not Token.objects.exists()


def test_bad_input_is_refused_and_changes_nothing(staff, news, show, desk):
    owner = staff(news, "owner")
    before = list(Video.objects.values())
    acts = [
        {},
        {"act": "rewrite"},
        {"act": "remove", "posts": "\0"},
        {"act": "undo", "entries": "9" * 30},
        {"act": "say", "text": " "},
        {"act": "say", "text": "x" * 50_000},
        *({"act": "rules", "raid": "true", "slow_seconds": bad} for bad in ["-1", "3601", "x"]),
    ]
    searches = [{"words": "\0"}, {"words": "x" * 101}, {"before": "'"}, {"author": "\0"}]

    answers = [owner.post(f"{desk}act", act) for act in acts]
    answers += [owner.get(f"{desk}feed?{urlencode(search)}") for search in searches]

    assert {answer.status_code for answer in answers} == {400}
    assert (list(Video.objects.values()), LiveComment.objects.count()) == (before, 0)


def test_a_video_is_scheduled_on_ones_own_site_and_edits_keep_its_hearts(staff, news, blog):
    owner = staff(news, "owner")
    day = (timezone.now() + timedelta(days=2)).date()
    form = {"title": "Eclipse", "starts_at_0": day, "starts_at_1": "20:00"}

    assert owner.post("/admin/live/video/add/", form | {"site": blog.name}).status_code == 200
    assert owner.post("/admin/live/video/add/", form | {"site": news.name}).status_code == 302
    video = Video.objects.get()
    assert (video.site_id, video.state) == (news.name, "scheduled")
    assert "Eclipse" in owner.get("/admin/live/video/?q=ecl").text

    Video.objects.update(hearts=5)
    owner.post(f"/admin/live/video/{video.id}/change/", {"title": "Now", "site": blog.name})
    saved = Video.objects.values_list("site", "title", "state", "hearts").get()
    assert saved == (news.name, "Now", "live", 5)


def test_only_an_owner_deletes_a_video_with_its_comments(staff, news, show, ana):
    add(show, ana, "Hello")
    path = f"/admin/live/video/{show.id}/delete/"

    assert staff(news, "moderator").post(path, {"post": "yes"}).status_code == 403
    assert staff(news, "owner").post(path, {"post": "yes"}).status_code == 302

    assert (Video.objects.count(), LiveComment.objects.count()) == (0, 0)
