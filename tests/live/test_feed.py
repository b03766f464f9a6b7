from contextlib import closing

import msgspec
import pytest
from django.db import OperationalError

from core.redis import get_redis
from events import log
from live import actions, queries
from live.consumers import video_group
from live.ids import new_comment_id
from live.schemas import FeedComment, sso_alias
from moderation.acts import undo
from posting.authors import Author
from posting.posts import set_state
from privacy.actions import delete_account
from realtime.publish import publish
from tests.cast import set_rules
from tests.realtime.clients import Socket, Stream, serving
from tests.shortcuts import act, pin


def backlog(client):
    return [comment["text"] for comment in client.greeting["backlog"]]


def subscribers(video):
    [(_, count)] = get_redis().pubsub_numsub(f"hubbub__group__{video_group(video.id)}")
    return count


def crowd(ratings):
    """Comments from strangers, as another process would announce them."""
    return [
        FeedComment(new_comment_id(), Author(f"u{number}", "U", "member"), f"rated {stars}", stars)
        for number, stars in enumerate(ratings)
    ]


def announce(video, comments):
    message = {"type": "comment.published", "preview": msgspec.to_builtins(comments)}
    publish(video_group(video.id), message)


def test_a_comment_reaches_sockets_and_streams(ana, lia, say, server, video, viewer):
    watching = viewer()
    with closing(Stream(f"{server}/videos/{video.id}/comments/stream")) as stream:
        assert stream.next("backlog") == []
        first, second = say(ana, "Liftoff!"), say(lia, "Welcome")

        for client in (watching, stream):
            assert client.until_text("Welcome").all("comments") == [
                {"id": first.id, "user": "Ana", "user_id": ana.commenter.id, "text": "Liftoff!"}
                | {"badge": "member"},
                {"id": second.id, "user": "Lia", "user_id": lia.commenter.id, "text": "Welcome"}
                | {"badge": "moderator", "role": "moderator"},
            ]


def test_three_servers(ana, news, say, video, viewer, wait_for):
    v42, v7 = video, actions.create_video(site=news, title="Another")
    app = "hubbub.asgi:application"
    with serving(app) as one, serving(app) as two, serving(app) as three:
        ben, cy, dee = (viewer(v42, one) for _ in range(3))
        eli, fay, gus = viewer(v42, two), viewer(v42, two), viewer(v7, two)
        hal, ivy = viewer(v7, three), viewer(v7, three)
        assert (subscribers(v42), subscribers(v7)) == (2, 2)

        say(ana, "Liftoff!", on=v42)
        say(ana, "Elsewhere", on=v7)
        for client in (ben, cy, dee, eli, fay):
            assert client.until_text("Liftoff!").texts == ["Liftoff!"]
        for client in (gus, hal, ivy):
            assert client.until_text("Elsewhere").texts == ["Elsewhere"]
        ben.until(lambda _: any(frame.get("viewers") == 5 for frame in ben.frames))

        eli.close()
        fay.close()
        wait_for(lambda: (subscribers(v42), subscribers(v7)) == (1, 2))
        assert ben.next("viewers") in {3, 4}
        wait_for(lambda: queries.count_viewers(v42) == 3)
        for client in (ben, cy, dee, gus, hal, ivy):
            client.close()


def test_the_viewer_count_heals_when_a_process_dies(video, viewer):
    watching, key = viewer(), f"live:viewers:{video.id}"
    now = get_redis().time()[0]

    get_redis().hset(key, "dying", f"[40, {now + 60}]")  # Fresh however long the test takes.
    assert watching.next("viewers") == 41

    get_redis().hset(key, "dying", f"[40, {now - 6}]")
    assert watching.next("viewers") == 1


@pytest.mark.parametrize("transport", ["socket", "stream"])
def test_thirty_comments_for_ben(transport, person, news, server, video, viewer, wait_for):
    ben = person(news, "Ben", friends=["cy"])
    cy, dee = person(news, "Cy").commenter, person(news, "Dee").commenter
    assert ben.put(f"/follows/{dee.id}").status_code == 204
    friends = [
        FeedComment(new_comment_id(), Author(cy.id, "Cy"), "rated 4", 4, sso_alias("cy")),
        FeedComment(new_comment_id(), Author(dee.id, "Dee"), "rated 3", 3),
    ]
    best = [9, 9, 9, 8, 8, 7, 7, 7]
    second = crowd([1 + number % 6 for number in range(20)] + best) + friends
    if transport == "socket":
        bens = viewer()
        bens.send(token=ben.token)
        wait_for(lambda: is_told_of_friend(bens, video, dee))
    else:
        bens = Stream(f"{server}/videos/{video.id}/comments/stream", ben.headers)
        bens.next("backlog")
    anyones = viewer()

    with closing(bens):
        bens.frames.clear()
        announce(video, second)

        assert bens.next("sample") == anyones.next("sample") == {"shown": 10, "of": 30}
    assert sorted(bens.texts) == sorted(f"rated {stars}" for stars in [*best, 4, 3])
    assert {c["user"] for c in bens.all("comments") if c.get("friend")} == {"Cy", "Dee"}
    assert sorted(anyones.texts) == sorted(f"rated {stars}" for stars in [*best, 6, 6])


def is_told_of_friend(client, video, friend):
    card = FeedComment(new_comment_id(), Author(friend.id, friend.name), "probe", 0)
    announce(video, [card])
    return client.next("comments")[0].get("friend", False)


def test_friends_follow_the_token(ana, cy, tom, video, viewer, wait_for):
    ana.put(f"/follows/{cy.commenter.id}")
    watching = viewer()

    for token in ("expired", tom.token, ana.token):
        watching.send(token=token)
    wait_for(lambda: is_told_of_friend(watching, video, cy.commenter))
    watching.send(token="")
    wait_for(lambda: not is_told_of_friend(watching, video, cy.commenter))


def test_an_unknown_video_and_a_bad_token_are_refused(anon, tom, server, video):
    stream = f"/videos/{video.id}/comments/stream"

    assert Socket(f"{server}/videos/{'0' * 16}/ws").close_code() == 4404
    assert anon.get("/videos/nope/comments/stream").status_code == 404
    assert anon.get(stream, headers={"Authorization": "Bearer x"}).status_code == 401
    assert tom.get(stream).status_code == 404
    assert anon.head(stream).headers["Content-Type"] == "text/event-stream"


def test_a_laptop_sleeps_and_wakes(ana, cy, say, viewer, video, wait_for):
    laptop = viewer()
    seen = say(ana, "Before")
    laptop.until_text("Before").close()
    wait_for(lambda: subscribers(video) == 0)
    say(cy, "During")
    set_state(seen, "removed")

    woken = viewer()
    say(ana, "After")

    assert (backlog(woken), woken.greeting["removed"]) == (["During"], [seen.id])
    assert woken.until_text("After").texts == ["After"]


def test_late_joiners_cost_no_query(ana, say, viewer, monkeypatch):
    first = viewer()
    say(ana, "Early")
    first.until_text("Early")
    for name in ("load_backlog", "load_feed_state"):
        monkeypatch.delattr(queries, name)

    assert backlog(viewer()) == ["Early"]


def test_a_ban_clears_every_screen_and_the_backlog(ana, cy, lia, news, say, viewer):
    other = actions.create_video(site=news, title="Another")
    here, there = viewer(), viewer(other)
    hers = [say(ana, "One"), say(ana, "Two"), say(ana, "Three", on=other)]
    say(cy, "Stays")
    pin(hers[0])
    assert here.next("pinned")["text"] == "One"

    assert act("ban", lia.commenter, person=ana.commenter).swept == 3

    assert here.next("removed") == [hers[0].id, hers[1].id]
    assert here.frames[-1]["pinned"] is None
    assert there.next("removed") == [hers[2].id]
    assert backlog(viewer()) == ["Stays"]


def test_a_removal_bypasses_sampling_and_can_overtake_its_comment(video, viewer):
    watching, cards = viewer(), crowd([9] + [5] * 29)

    publish(video_group(video.id), {"type": "comment.removed", "ids": [cards[0].id]})
    assert watching.next("removed") == [cards[0].id]
    announce(video, cards)

    assert watching.next("sample") == {"shown": 10, "of": 29}
    assert set(watching.texts) == {"rated 5"}


def test_a_held_comment_shows_once_approved_and_again_once_restored(ana, lia, news, say, viewer):
    set_rules(news, hold_all=True)
    watching, held = viewer(), say(ana, "Held")
    say(lia, "Later")
    assert watching.until_text("Later").texts == ["Later"]

    assert [set_state(held, "visible"), set_state(held, "visible")] == [True, False]
    watching.until_text("Held")
    set_state(held, "removed")
    assert watching.next("removed") == [held.id]
    set_state(held, "visible")
    assert watching.next("comments")[0]["id"] == held.id


def test_a_feed_catches_up_on_messages_that_were_lost(ana, say, video, viewer, monkeypatch):
    watching, comment = viewer(), say(ana, "Regretted")
    watching.until_text("Regretted")
    monkeypatch.setattr(log, "publish_on_commit", lambda group, message: None)

    set_state(comment, "removed")
    assert watching.next("removed") == [comment.id]
    actions.update_video(video, slow_seconds=5)
    assert watching.next("video") == {"slow_seconds": 5}
    assert backlog(viewer()) == []


def test_comments_that_redis_lost_reach_screens_and_the_backlog(ana, cy, say, viewer, monkeypatch):
    watching = viewer()
    say(ana, "Before")
    watching.until_text("Before")

    with monkeypatch.context() as patch:
        patch.setattr(log, "publish_on_commit", lambda group, message: None)
        say(cy, "During")
        watching.until_text("During")
    say(ana, "After")

    assert watching.until_text("After").texts == backlog(viewer()) == ["Before", "During", "After"]


def test_streams_stay_open_while_the_database_is_away(video, viewer, monkeypatch, wait_for):
    watching, attempts = viewer(), []

    def away(*arguments):
        attempts.append(arguments)
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr(queries, "load_feed_state", away)
        actions.end_video(video)
        wait_for(lambda: attempts)
        publish(video_group(video.id), {"hearts": 3})
        assert watching.next("hearts") == {"delta": 3, "total": 3}

    assert watching.next("video")["state"] == "ended"


def test_erasing_a_reader_leaves_nothing_of_them(ana, cy, say, video, viewer):
    watching, comment = viewer(), say(ana, "Mine")
    cy.put(f"/follows/{ana.commenter.id}")

    delete_account(ana.commenter)

    assert watching.next("removed") == [comment.id]
    assert backlog(viewer()) == []
    assert list(video.comments.values_list("author", "author_name", "text")) == [(None, "", "")]
    assert cy.get("/follows").json() == {"users": []}
    assert not set_state(comment, "visible")


def test_purging_a_site_closes_its_feeds_and_spares_others(ana, tom, blog, say, video, viewer):
    theirs = actions.create_video(site=blog, title="Theirs")
    watching = viewer()
    say(ana, "Ours")
    kept = say(tom, "Theirs", on=theirs)

    actions.purge_site("news.org")

    assert watching.close_code() == 4404
    assert list(type(kept).objects.all()) == [kept]


def test_an_undone_time_out_returns_every_comment_to_its_place(ana, cy, lia, say, viewer):
    watching, said = viewer(), []
    for number in range(13):
        said.append(say(cy if number == 6 else ana, f"Line {number}"))
        watching.until_text(f"Line {number}")
    hers = [each.id for each in said if each.author_id == ana.commenter.id]
    time_out = act("ban", lia.commenter, person=ana.commenter, minutes=5)
    assert watching.next("removed") == hers

    undo(moderator=lia.commenter, entry=time_out)

    assert [(c["id"], c["restored"]) for c in watching.next("comments")] == [
        (i, True) for i in hers
    ]
    assert backlog(viewer()) == [each.text for each in said]
