"""What a refused reader is told."""

import json
import re
from datetime import UTC, datetime

import pytest
from django.conf import settings
from playwright.sync_api import expect

from sites import bans
from tests.cast import set_rules


def test_values_come_from_the_fields_of_a_refusal(visit, news, ana):
    set_rules(news, max_length=12, banned_words="mist")
    widget = visit(by="Ana", lang="de")

    def send(text):
        widget.field.fill(text)
        widget.page.locator("[part=send]").click()

    send("viel zu viele Worte")
    expect(widget.refusal).to_contain_text("Erlaubt sind 12 Zeichen")
    send("so ein mist")
    expect(widget.refusal).to_contain_text("„mist“")
    bans.ban(ana.commenter, datetime(2099, 6, 15, 12, tzinfo=UTC))
    send("hallo")
    expect(widget.refusal).to_contain_text(re.compile(r"bis 1[56]\.6\.2099"))


def test_a_second_guests_votes_visibly_do_not_count(visit, page, news, post, guest):
    comment = post(news, "wise")
    guest(news).put(f"/comments/{comment.id}/vote", json={"value": 1})
    widget = visit()
    widget.write("hello", name="Gil")
    expect(widget.comment("hello")).to_be_visible()
    paused = []
    page.route("**/vote", lambda route: paused.append(route), times=1)  # noqa: PLW0108

    with page.expect_request("**/vote"):
        widget.press("wise", "Upvote")
    widget.press("wise", "Downvote")
    expect(widget.comment("wise").locator(".score")).to_have_text("0")
    paused[0].continue_()

    expect(widget.comment("wise")).to_contain_text("Your vote was not counted")
    expect(widget.comment("wise").locator(".score")).to_have_text("1")
    expect(widget.comment("wise").locator("[aria-pressed=true]")).to_have_count(0)


@pytest.mark.parametrize("code", ["busy", "overloaded", "page_moved"])
def test_the_text_stays_when_the_server_asks_for_another_try(visit, page, code):
    widget = visit(by="Ana", lang="fr")
    refusal = {"code": code, "detail": "In English."}
    page.route("**/comments", lambda route: route.fulfill(status=503, json=refusal), times=1)
    widget.field.fill("bonjour")

    page.locator("[part=send]").click()
    expect(widget.refusal).to_contain_text("Réessayez")
    page.locator("[part=send]").click()

    widget.expect_texts("bonjour")


def test_every_language_words_the_same_refusals():
    def load(language):
        path = settings.ASSETS_DIR / f"static/widget/core/refusals/strings/{language}.json"
        catalogue = json.loads(path.read_text(encoding="utf-8"))
        return {key: set(re.findall(r"{\w+}", text)) for key, text in catalogue.items()}

    german = load("de")
    assert [load(language) for language in ["fr", "es", "ja", "ar"]] == [german] * 4
    assert load("en").items() <= german.items()  # For the rest, the server's English serves.
