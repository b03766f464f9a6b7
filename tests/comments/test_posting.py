from datetime import timedelta

import pytest
from django.utils import timezone

from comments.actions import update_page
from comments.kind import NESTED
from comments.models import Comment, Page, PageKey
from events.models import StoredEvent
from posting.drafts import Draft
from posting.pipeline import post_comments
from tests.cast import as_object, set_rules
from tests.comments.helpers import refusal


def send(client, headers=None, **body):
    body = {"site": "news.org", "page": "p9", "text": "Liftoff!", **body}
    return client.post("/comments", json=body, headers=headers)


def mine(client, page="p9"):
    return client.get("/comments/mine", params={"site": "news.org", "page": page}).json()


def test_a_post_answers_with_the_comment_that_readers_get(ana, anon):
    response = send(ana)
    comment = response.json()

    assert response.status_code == 201
    assert anon.get("/comments?site=news.org&page=p9").json()["comments"] == [comment]
    assert comment == {
        "id": comment["id"],
        "parent": None,
        "depth": 1,
        "state": "visible",
        "author": {"id": ana.commenter.id, "name": "Ana", "badge": "member"},
        "html": "<p>Liftoff!</p>",
        "score": 0,
        "created": f"{Comment.objects.get().created:%Y-%m-%dT%H:%M:%SZ}",
        "edited": False,
        "pinned": False,
        "replies": 0,
        "revision": 0,
        "more": None,
    }


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"text": " \n"}, (400, "empty")),
        ({"text": "a" * 5001}, (400, "too_long")),
        ({"text": (">" * 15 + "a\n\n") * 270}, (400, "too_long")),
        ({"text": 7}, (400, "invalid")),
        ({"page": "a\x00"}, (400, "bad_page")),
        ({"page": "https://blog.net/post"}, (400, "wrong_host")),
        ({"site": "blog.net"}, (403, "wrong_site")),
        ({"parent": "\x00"}, (404, "no_comment")),
        ({"parent": "a" * 17}, (404, "no_comment")),
        ({"headers": {"Origin": "https://blog.net"}}, (403, "wrong_origin")),
        ({"headers": {"Authorization": "Bearer x"}}, (401, "bad_token")),
    ],
)
def test_a_refused_post_changes_nothing(ana, body, expected):
    assert refusal(send(ana, **body)) == expected
    assert not Page.objects.exists()
    assert not PageKey.objects.exists()


def test_a_banned_reader_cannot_post(ben):
    assert refusal(send(ben)) == (403, "banned")


def test_a_reply_needs_a_visible_parent_on_its_page(news, blog, post, read, ana):
    gone, elsewhere = post(news, "gone", by=ana), post(news, "elsewhere", page="p10")
    ana.delete(f"/comments/{gone.id}")

    assert refusal(send(ana, parent=gone.id)) == (400, "gone")
    assert refusal(send(ana, parent=elsewhere.id)) == (400, "wrong_page")
    assert refusal(send(ana, parent=post(blog, "theirs").id)) == (404, "no_comment")
    for number in "00000", "00009":
        assert refusal(send(ana, parent=gone.id[:-5] + number)) == (404, "no_comment")
    assert read(news).count == 0


def test_a_retry_returns_the_first_comment_before_any_limit(news, read, ana, cy):
    set_rules(news, posts_per_minute=1)
    key = {"Idempotency-Key": "k1"}
    first, again, another = send(ana, key), send(ana, key, text="Other"), send(cy, key)

    assert (again.status_code, again.json()) == (201, first.json())
    assert another.json()["id"] != first.json()["id"]
    assert refusal(send(ana, {"Idempotency-Key": "k2"}, text="New")) == (429, "too_fast")
    assert read(news).count == 2


def test_a_double_click_posts_once(news, read, ana):
    first, second = as_object(send(ana)), as_object(send(ana))

    assert (second.id, read(news).count) == (first.id, 1)
    assert as_object(send(ana, parent=first.id)).id != first.id


def test_the_same_words_can_follow_a_delete(news, read, ana):
    ana.delete(f"/comments/{as_object(send(ana)).id}")
    send(ana)

    assert read(news).texts == ["Liftoff!"]


def test_a_held_comment_is_for_its_author_and_moderators(news, read, anon, ana, cy, lia):
    set_rules(news, hold_all=True)
    held = send(ana).json()

    assert (held["state"], held["html"]) == ("held", "<p>Liftoff!</p>")
    assert [mine(reader)["comments"] for reader in (ana, lia, cy)] == [[held], [held], []]
    assert (read(news).count, read(news).comments) == (0, [])
    assert anon.get(f"/comments/{held['id']}/thread").status_code == 404


def test_mine_has_votes_and_recent_comments(news, post, ana, tom):
    theirs, ours = post(news, "theirs"), send(ana).json()
    ana.put(f"/comments/{theirs.id}/vote", json={"value": -1})

    assert mine(ana) == {"votes": {theirs.id: -1}, "comments": [ours], "edit_window_seconds": 900}
    assert mine(ana, "p10")["comments"] == []
    assert mine(tom)["code"] == "wrong_site"


def test_markup_cannot_hide_a_banned_word(news, ana):
    set_rules(news, banned_words="darn")

    assert refusal(send(ana, text="d**ar**&#110;")) == (400, "banned_word")


def test_pages_close_by_hand_and_by_age(news, post, read, ana):
    first = post(news, "first", by=ana)
    page = Page.objects.get()
    update_page(page, closed=True)

    assert (read(news).closed, refusal(send(ana))) == (True, (403, "closed"))
    assert refusal(ana.patch(f"/comments/{first.id}", json={"text": "x"})) == (403, "closed")

    set_rules(news, close_after_days=30)
    update_page(page, closed=False, created=timezone.now() - timedelta(days=29))
    assert (read(news).closed, send(ana).status_code) == (False, 201)

    update_page(page, created=timezone.now() - timedelta(days=31))
    assert (read(news).closed, refusal(send(ana, text="Late"))) == (True, (403, "closed"))


@pytest.mark.parametrize(
    ("page", "url", "stored"),
    [
        ("p9", "http://www.news.org/a/?utm_id=1#b", "http://www.news.org/a/"),
        ("p9", "https://blog.net/a", ""),
        ("p9", "javascript:alert(1)", ""),
        ("https://news.org/a/", "https://news.org/other", "https://news.org/a/"),
    ],
)
def test_a_reader_can_neither_redirect_a_page_nor_alias_it(ana, cy, page, url, stored):
    send(ana, page=page, url=url, title=" The\x00\ntitle ")
    send(cy, page=page, url="https://news.org/later", title="Later")

    assert list(Page.objects.values_list("url", "title")) == [(stored, "The title")]
    assert PageKey.objects.count() == 1
    comment = Comment.objects.earliest("id")
    assert comment.permalink == (stored and f"{stored}#hubbub-{comment.id}")


@pytest.mark.parametrize("is_on", [True, False])
def test_a_post_waits_for_mail_only_if_there_is_a_mail_server(ana, settings, is_on):
    settings.MAIL_ENABLED = is_on
    send(ana)

    assert StoredEvent.objects.get().pending == ["thread-mail"] * is_on


def test_preview_needs_no_token_and_matches_the_post(anon, ana):
    text = "*Hi*\r\n<b>\x00"

    preview = anon.post("/comments/preview", json={"text": text})
    assert preview.json() == {"html": send(ana, text=text).json()["html"]}
    assert anon.post("/comments/preview", json={"text": "a" * 20_001}).status_code == 400


def test_posts_that_share_a_commit_are_answered_one_by_one(news, ana, cy, ben, post, read):
    gone = post(news, "Gone", by=ana)
    ana.delete(f"/comments/{gone.id}")

    def send(*posts):
        drafts = [Draft(who.commenter, text, options={"parent": to}) for who, text, to in posts]
        return [getattr(a, "code", None) or a.id for a in post_comments(NESTED, "p9", drafts)]

    one, banned, two = send((ana, "One", None), (ben, "No", None), (cy, "Two", None))
    three, orphan, twin = send((cy, "Three", one), (ana, "No", gone.id), (cy, "Three", one))

    screen = read(news)
    assert (banned, orphan, twin) == ("banned", "gone", three)
    assert [comment.id for comment in screen.comments] == [one, three, two]
    assert (screen.count, screen.texts) == (3, ["One", "Three", "Two"])


@pytest.mark.parametrize(("act", "title"), [("spam", "True"), ("approve", "Held")])
def test_only_a_published_comment_describes_a_page(news, ana, cy, lia, act, title):
    set_rules(news, held_words="crash")
    held = send(ana, text="crash", title="Held", url="https://news.org/held").json()
    assert Page.objects.values_list("title", "url").get() == ("", "")

    lia.post(f"/comments/{held['id']}/{act}")
    send(cy, title="True", url="https://news.org/true")

    assert Page.objects.values_list("title", "url").get() == (
        title,
        f"https://news.org/{title.lower()}",
    )
