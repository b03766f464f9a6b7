import pytest

from demo import actions
from demo.script import get_script
from live.actions import end_video
from live.models import LiveComment
from sites.models import Site


@pytest.fixture
def demo(staff):
    actions.create_demo(owner=staff(None, "operator").account)
    return Site.objects.get(name=actions.SITE)


def test_without_a_demo_only_the_front_page_is_there(anon):
    assert "/admin/" in anon.get("/").text
    assert "Read a thread" not in anon.get("/").text
    answers = [anon.get("/demo/"), anon.get("/demo/live"), anon.post("/demo/audience")]
    assert [each.status_code for each in answers] == [404] * 3


def test_thread_goes_deeper_than_one_screen_and_holds_one_comment(demo, read):
    screen = read(demo, actions.PAGE)

    assert screen.count == len(get_script().thread) - 1
    assert any(comment.depth == 5 and comment.more for comment in screen.comments)


def test_audience_follows_the_script_until_the_show_ends(demo, anon):
    def said():
        return sorted(LiveComment.objects.filter(state="visible").values_list("text", flat=True))

    expected = sorted(line.text for line in get_script().audience[: actions.OPENING_LINES + 1])

    assert anon.post("/demo/audience").status_code == 204
    assert said() == expected

    end_video(actions.find_video())
    assert anon.post("/demo/audience").status_code == 204
    assert said() == expected
