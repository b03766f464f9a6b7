"""A finished show, in step with each kind of player.

YouTube and Vimeo are stand-ins here, which speak the messages that their players speak.
"""

import io
import re
import wave
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from live import actions
from live.ids import new_comment_id
from live.models import LiveComment, Moment
from posting.posts import set_state
from tests.browser.live.steps import texts

YOUTUBE = """<script>onmessage = ({data, source}) => {
  if (JSON.parse(data).event != "listening") return;
  window.seek = (currentTime) =>
    source.postMessage(JSON.stringify({event: "infoDelivery", info: {currentTime}}), "*");
  source.postMessage(JSON.stringify({event: "onReady", info: null}), "*");
}</script>"""
VIMEO = """<script>onmessage = ({data, source}) => {
  const {method, value} = JSON.parse(data);
  if (method == "ping") source.postMessage({method}, "*");
  if (method == "addEventListener" && value == "timeupdate")
    window.seek = (seconds) => source.postMessage({event: value, data: {seconds}}, "*");
}</script>"""


@pytest.fixture(autouse=True)
def finished(video):
    """Two minutes long, with comments at seconds 2, 9, 11 and 95, and 40 hearts by second 10."""
    start = timezone.now() - timedelta(seconds=120)
    actions.update_video(video, started_at=start)
    actions.end_video(video)
    for second in (2, 9, 11, 95):
        created = start + timedelta(seconds=second)
        LiveComment.objects.create(
            id=new_comment_id(created),
            video=video,
            site_id=video.site_id,
            author_name="Cy",
            author_badge="member",
            text=f"At {second}",
            created=created,
        )
    Moment.objects.create(video=video, second=10, viewers=1, comments=2, hearts=40)


@pytest.fixture
def recording(host):
    """The address of 130 seconds of silence."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 1, 3000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 3000 * 130)
    headers = {"Content-Type": "audio/wav", "Accept-Ranges": "bytes"}
    return host(file.getvalue(), "/show.wav", headers=headers | {"Content-Length": file.tell()})


def seek(player, second):
    player.evaluate("(node, second) => { node.currentTime = second }", second)


def test_a_file_is_followed_through_play_and_seeks(page, video, recording):
    actions.update_video(video, media_url=recording, media_offset=5)
    page.goto(f"/live/{video.id}")
    expect(page.get_by_text("The chat follows the video.")).to_be_visible()
    player = page.locator("video")

    seek(player, 5 + 96)
    expect(texts(page)).to_have_text(["At 95"])
    expect(page.locator(".count")).to_have_text("40")
    seek(player, 5 + 4)
    expect(texts(page)).to_have_text(["At 2"])
    expect(page.locator(".count")).to_have_text("0")
    player.evaluate("node => { node.muted = true; node.playbackRate = 8; node.play() }")

    expect(texts(page)).to_have_text(["At 2", "At 9", "At 11"])
    expect(page.locator(".count")).to_have_text("40")


def test_the_hosts_own_player_is_followed(page, host, video, recording):
    actions.update_video(video, media_url=recording)
    element = f'<hubbub-live video="{video.id}" player="ours"></hubbub-live>'
    page.goto(host(f'<audio id="ours" src="{recording}"></audio>{element}'))
    expect(page.get_by_text("The chat follows the video.")).to_be_visible()

    seek(page.locator("audio"), 10)

    expect(texts(page)).to_have_text(["At 2", "At 9"])
    expect(page.locator("video")).to_have_count(0)


@pytest.mark.parametrize(
    ("pasted", "embedded", "stand_in"),
    [
        ("https://youtu.be/abc?si=x", "https://www.youtube-nocookie.com/embed/abc?", YOUTUBE),
        ("https://vimeo.com/76/k3y", "https://player.vimeo.com/video/76?dnt=1&h=k3y", VIMEO),
    ],
    ids=["youtube", "vimeo"],
)
def test_an_embedded_player_is_followed(page, video, pasted, embedded, stand_in):
    answer = {"content_type": "text/html", "body": stand_in}
    page.context.route(re.compile("^https:"), lambda route: route.fulfill(**answer))
    actions.update_video(video, media_url=pasted)
    page.goto(f"/live/{video.id}")
    player = page.locator("iframe").element_handle().content_frame()
    player.wait_for_function("'seek' in window")

    player.evaluate("seek(12)")
    expect(texts(page)).to_have_text(["At 2", "At 9", "At 11"])
    player.evaluate("seek(3)")

    expect(texts(page)).to_have_text(["At 2"])
    assert player.url.startswith(embedded)


def test_a_removal_leaves_an_open_replay_and_the_windows_it_has_fetched(page, video):
    with page.expect_websocket() as opened:
        page.goto(f"/live/{video.id}")
    opened.value.wait_for_event("framereceived")
    slider = page.get_by_label("Position in the replay")
    slider.fill("10")
    expect(texts(page)).to_have_text(["At 2", "At 9"])

    for text in ("At 11", "At 2"):
        set_state(LiveComment.objects.get(text=text), "removed")

    expect(texts(page)).to_have_text(["At 9"])
    slider.fill("100")
    expect(texts(page)).to_have_text(["At 95"])
    slider.fill("12")
    expect(texts(page)).to_have_text(["At 9"])


def test_a_restored_comment_returns_to_an_open_replay_at_its_time(page, video, lia):
    def act(name):
        for each in LiveComment.objects.filter(text__in=["At 2", "At 11"]):
            lia.post(f"/videos/{video.id}/comments/{each.id}/{name}")

    act("remove")
    with page.expect_websocket() as opened:
        page.goto(f"/live/{video.id}")
    opened.value.wait_for_event("framereceived")
    slider = page.get_by_label("Position in the replay")
    slider.fill("10")
    expect(texts(page)).to_have_text(["At 9"])

    act("restore")

    expect(texts(page)).to_have_text(["At 2", "At 9"])
    slider.fill("12")
    expect(texts(page)).to_have_text(["At 2", "At 9", "At 11"])


def test_an_open_replay_follows_a_show_that_goes_live_again(page, video):
    page.goto(f"/live/{video.id}")
    expect(page.get_by_label("Position in the replay")).to_be_visible()

    actions.start_video(video)

    expect(page.get_by_label("Your comment")).to_be_enabled()
    expect(texts(page)).to_have_count(4)


def test_without_a_player_a_slider_leads_and_a_failed_window_is_fetched_again(page, video, axe):
    actions.update_video(video, media_url="javascript:alert(1)")
    page.clock.install()
    page.route("**/replay?from=90", lambda route: route.abort(), times=1)
    page.goto(f"/live/{video.id}")

    page.get_by_label("Position in the replay").fill("100")
    expect(page.get_by_text("reach the server")).to_be_visible()
    page.clock.fast_forward(2000)

    expect(texts(page)).to_have_text(["At 95"])
    expect(page.get_by_text("1:40")).to_be_visible()
    expect(page.locator("iframe, video")).to_have_count(0)
    axe(page)
