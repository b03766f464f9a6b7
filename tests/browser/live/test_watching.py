"""Watching and taking part, against the real stream."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from live import actions, tasks
from live.models import Follow, LiveComment, Video
from moderation.models import Report
from sites.models import Commenter
from tests.browser.live.steps import choose, into, send, texts
from tests.cast import set_rules

MARKUP = '<img src=x onerror="alert(1)"> &amp; **so**'


def test_a_guest_posts_on_the_viewers_page_and_text_stays_text(page, video, say, lia, axe):
    say(lia, "Welcome")
    page.goto(f"/live/{video.id}")
    expect(texts(page)).to_have_text(["Welcome"])

    send(page, MARKUP)
    page.locator(".account input").fill("Gus")
    page.get_by_role("button", name="Send", exact=True).dblclick()
    expect(page.locator(".line:not(.sending)")).to_have_count(2)
    say(lia, "Hello, @gus!")

    expect(texts(page)).to_have_text(["Welcome", MARKUP, "Hello, @gus!"])
    expect(page.locator(".line .badge")).to_have_text(["Mod", "guest", "Mod"])
    expect(page.locator(".named .text")).to_have_text(["Hello, @gus!"])
    axe(page)


@pytest.fixture
def slow_site(page, video, wait_for):
    """Opens a show, and holds back the site's ways to sign in until it is called."""
    requests = []
    page.route("**/sites/*", into(requests))
    page.goto(f"/live/{video.id}")

    def answer():
        with page.expect_request_finished(lambda request: "/sites/" in request.url):
            wait_for(lambda: page.evaluate("true") and requests)[0].continue_()

    return answer


def test_a_name_that_is_still_being_typed_signs_nobody_in(page, slow_site):
    name = page.locator(".account input")
    send(page, "Mine")
    name.fill("G")
    page.get_by_label("Your comment").focus()

    slow_site()

    expect(name).to_be_focused()
    assert not Commenter.objects.exists()
    name.fill("Gus")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.locator(".line:not(.sending)")).to_contain_text("Gus")


def test_a_send_that_waits_for_sign_in_takes_what_was_typed_by_then(page, slow_site):
    send(page, "Mine")
    page.locator(".account input").fill("Gus")
    page.get_by_role("button", name="Send", exact=True).dblclick()
    page.get_by_label("Your comment").fill("Mine and the ne")

    slow_site()

    expect(page.locator(".line:not(.sending) .text")).to_have_text(["Mine"])
    expect(page.get_by_label("Your comment")).to_have_value("and the ne")
    assert [commenter.name for commenter in Commenter.objects.all()] == ["Gus"]


def test_a_guest_deletes_their_account_from_a_show_served_under_a_prefix(
    page, host, server, video, say, cy
):
    strays, sockets = [], []
    page.route(f"{server}/**", into(strays))
    page.on("websocket", into(sockets))
    page.route(
        f"{server}/talk/**",
        lambda route: route.continue_(url=route.request.url.replace("/talk/", "/", 1)),
    )
    page.route_web_socket("**/talk/videos/*/ws", lambda socket: socket.close(code=1011))
    say(cy, "Stays")
    script = f'<script type="module" src="{server}/talk/embed.js"></script>'
    page.goto(host(f'{script}<hubbub-live video="{video.id}"></hubbub-live>'.encode()))
    expect(texts(page)).to_have_text(["Stays"])

    send(page, "Mine")
    page.locator(".account input").fill("Gus")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.locator(".line:not(.sending)")).to_have_count(2)
    page.get_by_label("Your account: Gus").click()
    page.get_by_role("button", name="Delete my account").click()
    page.get_by_role("button", name="Delete for good").click()

    expect(texts(page)).to_have_text(["Stays"])
    assert not Commenter.objects.filter(name="Gus").exists()
    assert strays == sockets == []


def test_own_comment_shows_at_once_and_once_when_the_stream_outruns_the_answer(
    page, watch, say, cy
):
    watch("Ana")
    requests = []
    page.route("**/comments", into(requests))

    send(page, "Liftoff!")
    expect(page.locator(".sending .text")).to_have_text("Liftoff!")
    answer = requests[0].fetch()
    say(cy, "Goosebumps")
    expect(texts(page)).to_have_text(["Liftoff!", "Goosebumps"])
    requests[0].fulfill(response=answer)
    say(cy, "Wow")

    expect(texts(page)).to_have_text(["Liftoff!", "Goosebumps", "Wow"])
    expect(page.locator(".sending")).to_have_count(0)


def test_a_send_whose_answer_is_lost_keeps_its_text_and_is_saved_once(page, watch, say, cy):
    watch("Ana")
    page.route("**/comments", lambda route: (route.fetch(), route.abort()), times=1)

    send(page, "Liftoff!")
    expect(page.locator(".composer .message")).to_contain_text("reach the server")
    expect(page.get_by_label("Your comment")).to_have_value("Liftoff!")
    with page.expect_response("**/comments"):
        page.get_by_label("Your comment").press("Enter")
    say(cy, "Wow")

    expect(texts(page)).to_have_text(["Liftoff!", "Wow"])
    assert LiveComment.objects.filter(text="Liftoff!").count() == 1


def test_a_held_comment_waits_in_place_and_slow_mode_counts_down(page, watch, news, video, lia):
    set_rules(news, held_words="rocket")
    watch("Ana")
    actions.update_video(video, slow_seconds=30)
    expect(page.get_by_text("Slow mode: one comment every 30 s")).to_be_visible()

    send(page, "What a rocket")
    expect(page.get_by_text("Waiting for approval")).to_be_visible()
    expect(page.get_by_text("You can comment again in")).to_be_visible()
    lia.post(f"/videos/{video.id}/comments/{LiveComment.objects.get().id}/approve")

    expect(page.get_by_text("Waiting for approval")).to_be_hidden()
    expect(texts(page)).to_have_text(["What a rocket"])


def test_a_banned_viewers_comments_leave_every_open_feed(
    page, new_page, watch, video, say, ana, cy, axe
):
    other = new_page()
    other.goto(f"/live/{video.id}")
    watch("Lia", role="moderator")
    for client, text in [(cy, "Rude"), (ana, "Kind"), (cy, "Nasty")]:
        say(client, text)
    choose(page, "Rude", "Pin")
    expect(other.locator(".pinned")).to_contain_text("Rude")
    expect(texts(other)).to_have_count(3)

    page.locator(".line", has_text="Nasty").click()
    axe(page)
    page.get_by_role("button", name="Ban").click()

    for each in (page, other):
        expect(texts(each)).to_have_text(["Kind"])
        expect(each.locator(".pinned")).to_be_hidden()
    assert Commenter.objects.get(id=cy.commenter.id).is_banned


def test_a_viewer_follows_reports_and_replies(page, watch, say, cy):
    hellos = []
    page.on("websocket", lambda socket: socket.on("framesent", into(hellos)))
    say(cy, "Goosebumps")
    watch("Ana")
    before = len(hellos)

    choose(page, "Goosebumps", "Follow")
    expect(page.get_by_role("button", name="Unfollow")).to_be_visible()
    expect(page.get_by_role("button", name="Remove")).to_have_count(0)
    page.get_by_role("button", name="Report").click()
    expect(page.get_by_text("Reported. Thank you.")).to_be_visible()
    page.get_by_role("button", name="Reply").click()
    say(cy, "Again")

    expect(page.get_by_label("Your comment")).to_have_value("@Cy ")
    expect(texts(page)).to_have_count(2)
    assert Follow.objects.get().followed_id == cy.commenter.id
    assert Report.objects.count() == 1
    assert len(hellos) > before


def test_taps_are_gathered_and_counted_once(page, watch, video, anon, wait_for):
    watch()
    with page.expect_response("**/hearts") as sent:
        page.get_by_label("Send a heart").evaluate("b => [1, 2, 3, 4, 5].map(() => b.click())")
    assert sent.value.request.post_data_json["count"] == 5
    expect(page.locator(".count")).to_have_text("5")

    anon.post(f"/videos/{video.id}/hearts", json={"count": 2})
    wait_for(lambda: tasks.store_hearts() or Video.objects.filter(hearts=7).exists())

    expect(page.locator(".count")).to_have_text("7")


def test_a_laptop_that_wakes_reconnects_and_shows_recent_comments_once(page, watch, say, cy, lia):
    lines = []

    def relay(socket):
        lines.append(socket.connect_to_server())

    page.clock.install()
    page.route_web_socket("**/ws", relay)
    watch()
    say(cy, "Before")
    regretted = say(cy, "Regretted")
    expect(texts(page)).to_have_count(2)

    lines[0].on_message(lambda _: None)  # The line goes dead, and nothing closes it.
    say(cy, "During")
    lia.post(f"{regretted}/remove")
    page.clock.fast_forward("30:00")
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    page.clock.fast_forward(1500)

    expect(texts(page)).to_have_text(["Before", "During"])
    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    assert len(lines) == 2


def test_events_take_over_where_websockets_are_blocked(page, watch, say, cy, lia):
    page.route_web_socket("**/ws", lambda socket: socket.close(code=1011))
    first = say(cy, "Before")
    with page.expect_request("**/stream") as stream:
        watch("Ana")

    say(cy, "Two lines 日本語")
    lia.post(f"{first}/remove")

    expect(texts(page)).to_have_text(["Two lines 日本語"])
    assert stream.value.headers["authorization"].startswith("Bearer ")


def test_a_show_is_scheduled_then_live_then_ended(page, watch, video, say, cy):
    soon = timezone.now() + timedelta(hours=1)
    actions.update_video(video, state=Video.State.SCHEDULED, starts_at=soon, started_at=None)
    watch()
    expect(page.locator(".state")).to_contain_text("Starts ")
    expect(page.get_by_label("Your comment")).to_be_disabled()

    actions.start_video(video)
    expect(page.get_by_label("Your comment")).to_be_enabled()
    say(cy, "Liftoff!")
    expect(texts(page)).to_have_count(1)
    actions.end_video(video)

    expect(page.get_by_label("Your comment")).to_be_hidden()
    page.get_by_role("button", name="Watch the replay").click()
    expect(texts(page)).to_have_count(0)
    page.get_by_label("Play the replay").click()
    expect(texts(page)).to_have_text(["Liftoff!"])


def test_an_unknown_video_says_so_and_the_element_follows_its_attribute(page, host, video, anon):
    page.goto(host('<hubbub-live video="nonesuch"></hubbub-live>'))
    expect(page.get_by_text("This video does not exist.")).to_be_visible()

    page.locator("hubbub-live").evaluate("(node, id) => node.setAttribute('video', id)", video.id)

    expect(page.locator(".title")).to_have_text("Launch")
    assert anon.get("/live/nonesuch").status_code == 404
