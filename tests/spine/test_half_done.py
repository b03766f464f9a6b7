"""What happens between two steps of a job."""

import pytest

from comments.actions import merge_pages
from live.actions import create_video, end_video
from moderation.acts import Removal, sweeps, undo
from moderation.models import LogEntry
from moderation.reports import report
from posting.posts import find_posts
from privacy.actions import delete_account
from tests.shortcuts import act, post_live, post_nested, run_workers


@pytest.fixture
def video(news):
    return create_video(site=news, title="Launch")


@pytest.fixture(params=["nested", "live"])
def written(request, ana, video):
    """Oldest first. A job's first step takes the last two."""
    if request.param == "live":
        return [post_live(ana.commenter, video, f"Remark {number}") for number in range(6)]
    return [post_nested(ana.commenter, f"Remark {number}") for number in range(6)]


def finish_and_read(posts):
    run_workers()
    found = find_posts(None, [post.key for post in posts])
    return [found[post.key].state for post in posts]


def test_a_ban_leaves_what_is_restored_before_it_has_finished(ana, lia, written):
    act("ban", lia.commenter, person=ana.commenter, remove=Removal.ALL)

    act("restore", lia.commenter, written[4])
    act("spam", lia.commenter, written[0])
    act("restore", lia.commenter, written[0])

    states = ["visible", "removed", "removed", "removed", "visible", "removed"]
    assert finish_and_read(written) == states


def test_a_ban_does_not_repeat_a_removal_that_was_undone(ana, lia, written):
    act("ban", lia.commenter, person=ana.commenter, remove=Removal.ALL)

    undo(moderator=lia.commenter, entry=LogEntry.objects.get(post_key=written[4].key))

    assert finish_and_read(written) == [*["removed"] * 4, "visible", "removed"]


def test_a_time_out_clears_a_show_that_ends_before_it_has_finished(ana, lia, video):
    said = [post_live(ana.commenter, video, f"Remark {number}") for number in range(6)]
    act("ban", lia.commenter, person=ana.commenter, minutes=5)

    end_video(video)

    assert finish_and_read(said) == ["removed"] * 6


def test_a_reported_guest_can_be_banned_though_the_page_is_merged_as_they_leave(
    news, guest, ana, lia
):
    gus = guest(news).commenter
    rude, *_ = [post_nested(gus, f"Remark {number}", "old") for number in range(4)]
    report(reporter=ana.commenter, post=rude, address="")
    delete_account(gus)

    merge_pages(source=rude.page, target=post_nested(ana.commenter, "Hello", "new").page)

    assert finish_and_read([rude]) == ["deleted"]
    assert lia.post(f"/comments/{rude.id}/ban").status_code == 204


def test_undoing_a_second_ban_leaves_what_the_first_had_yet_to_remove(ana, lia, written):
    act("ban", lia.commenter, person=ana.commenter, remove=Removal.ALL)
    second = act("ban", lia.commenter, person=ana.commenter, remove=Removal.ALL)
    run_workers()

    undo(moderator=lia.commenter, entry=second)

    assert finish_and_read(written) == ["removed"] * 6


def test_a_ban_that_starts_late_takes_nothing_from_after_its_end(ana, lia, monkeypatch):
    before = post_nested(ana.commenter, "Before")
    monkeypatch.setattr(sweeps, "_count_steps_now", lambda _: 0)
    act("ban", lia.commenter, person=ana.commenter, remove=Removal.ALL)
    act("unban", lia.commenter, person=ana.commenter)
    after = post_nested(ana.commenter, "After")

    act("ban", lia.commenter, person=ana.commenter, minutes=5)

    assert finish_and_read([before, after]) == ["removed", "visible"]
