from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from core.db.sharding import update
from live import queries, tasks
from live.feed import replay
from live.feed.picking import pick
from live.hearts import counters
from live.ids import new_comment_id
from live.models import LiveComment, Moment
from live.schemas import to_feed_comment
from posting.posts import set_state
from tests.shortcuts import act, post_live


@pytest.fixture
def show(video):
    now = timezone.now()
    update(video, state="ended", started_at=now - timedelta(seconds=60), ended_at=now)
    return video


def write(show, at, author, stars=7):
    created = show.started_at + timedelta(seconds=at)
    return LiveComment.objects.create(
        id=new_comment_id(created),
        site_id=show.site_id,
        video=show,
        author_id=author,
        text=f"at {at}",
        rating=stars,
        created=created,
    )


def window(client, show, start):
    return client.get(f"/videos/{show.id}/replay", params={"from": start}).json()


def test_windows_hold_each_comment_once_at_its_time(anon, show):
    times = [0, 9.999, 10, 25.5]
    for at in times:
        write(show, at, "ana")

    windows = [window(anon, show, start) for start in (20, 0, 10, 990)]

    assert [[c["at"] for c in each["comments"]] for each in windows] == [
        [25.5],
        [0, 9.999],
        [10],
        [],
    ]
    assert (windows[0]["from"], windows[0]["to"]) == (20, 30)


def test_a_busy_second_goes_through_the_same_picker(anon, show):
    busy = [write(show, 3 + number / 200, f"u{number % 40}", number % 10) for number in range(120)]

    shown = window(anon, show, 0)["comments"]

    assert [each["id"] for each in shown] == [
        c.id for c in pick([to_feed_comment(c) for c in busy])
    ]


def test_removals_and_bans_leave_a_cached_window_at_once(anon, ana, cy, lia, show):
    hers, _ = write(show, 1, ana.commenter.id), write(show, 2, cy.commenter.id)
    assert len(window(anon, show, 0)["comments"]) == 2

    set_state(hers, "removed")
    assert act("ban", lia.commenter, person=cy.commenter, minutes=5).swept == 0
    assert len(window(anon, show, 0)["comments"]) == 1
    act("ban", lia.commenter, person=cy.commenter)
    assert window(anon, show, 0)["comments"] == []


@pytest.mark.parametrize("start", ["5", "-10", "ten", "1e400", "9" * 30])
def test_a_bad_start_is_refused(anon, show, start):
    assert window(anon, show, start)["code"] == "invalid"


@given(st.dictionaries(st.integers(1, 40), st.integers(0, 1000), max_size=8))
def test_replayed_hearts_add_up_to_the_total(show, gains):
    show.moments.all().delete()
    total = 0
    for second, gain in sorted(gains.items()):
        total += gain
        Moment.objects.create(video=show, second=second, viewers=0, comments=0, hearts=total)

    windows = [replay.load_window(show, start) for start in range(0, 50, 10)]

    running = 0
    for loaded in windows:
        assert loaded.total == running
        for each in loaded.hearts:
            running += each.delta
            assert each.total == running
            assert any(0 < second - each.at <= 5 for second in gains)
    assert running == total


def test_the_chart_carries_viewers_over_quiet_steps(show):
    for second, viewers, comments, hearts in [(4, 10, 3, 5), (9, 12, 1, 5), (24, 7, 0, 25)]:
        show.moments.create(second=second, viewers=viewers, comments=comments, hearts=hearts)

    step, points = queries.load_chart(show)

    assert (step, len(points), points[1].time - show.started_at) == (5, 12, timedelta(seconds=5))
    expected = [(10, 3, 5), (12, 1, 0), (12, 0, 0), (12, 0, 0), (7, 0, 20), (7, 0, 0)]
    assert [point[1:] for point in points[:6]] == expected

    update(show, ended_at=show.started_at + timedelta(hours=1))
    step, points = queries.load_chart(show)
    assert (step, len(points), points[0][1:]) == (30, 120, (7, 4, 25))


@pytest.fixture
def record(monkeypatch, video):
    """Records a moment now, and returns all of the video's."""
    monkeypatch.setattr(counters, "take_turn", lambda job, seconds: True)
    monkeypatch.setattr(tasks, "COMMIT_TIME", timedelta(0))

    def tick():
        tasks.record_moments()
        return list(video.moments.order_by("second").values_list("viewers", "comments", "hearts"))

    return tick


def test_moments_are_recorded_only_while_something_changes(
    ana, record, say, video, viewer, wait_for
):
    viewer()
    say(ana, "Hello")
    ana.post(f"/videos/{video.id}/hearts", json={"count": 4})
    wait_for(lambda: counters.list_tapped() and queries.count_viewers(video))
    tasks.store_hearts()

    assert record() == [(1, 1, 4)]
    update(video, started_at=video.started_at - timedelta(seconds=60))
    assert record() == [(1, 1, 4)]


def test_comments_are_counted_once_however_they_were_posted(ana, record, video):
    for text in ("From the console", "From the demo"):
        post_live(ana.commenter, video, text)
        update(video, started_at=video.started_at - timedelta(seconds=60))
        moments = record()

    assert moments == [(0, 1, 0), (0, 1, 0)]


def test_hearts_stored_after_the_end_are_replayed_before_it(record, show):
    update(show, ended_at=show.started_at + timedelta(seconds=56))
    for total in (5, 9):
        update(show, hearts=total)
        counters.settle_hearts({show.id: total})
        record()

    assert replay.load_window(show, 50).hearts[-1] == replay.Hearts(at=55, delta=2, total=9)
