import itertools
from datetime import timedelta

import pytest
import redis
import time_machine
from django.utils import timezone

from comments.kind import NESTED
from core.db.sharding import update
from core.refusals import Refusal
from live.actions import create_video
from live.kind import LIVE
from posting.drafts import Draft
from posting.pipeline import post_comment
from sites import bans, limits, tokens
from sites.models import Commenter
from sites.tasks import forget_expired
from tests.cast import set_rules

_pages = itertools.count()


def send(client, text="Hello there", address="127.0.0.1", live=False):
    author = tokens.get_commenter(client.token)
    place = create_video(site=author.site, title="Launch").id if live else f"p{next(_pages)}"
    return post_comment(LIVE if live else NESTED, place, Draft(author, text, address))


def outcome(client, *args, **options):
    """ "visible", the reason for a hold, or the code of a refusal."""
    try:
        comment = send(client, *args, **options)
    except Refusal as refusal:
        return refusal.code
    return comment.reason or comment.state


def test_text_is_cleaned(ana):
    text = "\r\n    code\r\nand\0 \ud800 \n"

    assert send(ana, text).text == "    code\nand \ufffd"
    assert send(ana, text, live=True).text == "code and \ufffd"


@pytest.mark.parametrize(
    ("text", "live", "expected"),
    [
        ("é" * 5000, False, "visible"),
        ("é" * 5001, False, "too_long"),
        ("é" * 1001, True, "too_long"),
        (" \n\u3164", False, "empty"),
    ],
    ids=["longest", "long", "long live", "blank"],
)
def test_length(ana, text, live, expected):
    assert outcome(ana, text, live=live) == expected


def test_ban_holds_on_one_site_and_runs_out(ben, ana, person, blog):
    bans.ban(ana.commenter, timezone.now() + timedelta(minutes=5))

    assert [outcome(who) for who in (ben, ana, person(blog, "Ben"))] == ["banned"] * 2 + ["visible"]
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert [outcome(who) for who in (ben, ana)] == ["banned", "visible"]


def test_banned_guest_with_a_new_token_is_held_for_a_week(news, blog, guest, ana):
    gus = guest(news)
    assert outcome(gus, address="2001:db8::1") == "visible"
    bans.ban(Commenter.objects.get(pk=gus.commenter.pk))
    again, same_household = guest(news), {"address": "2001:db8::2"}

    assert outcome(again, **same_household) == "address"
    assert outcome(again, address="2001:db8:1::1") == "visible"
    assert outcome(ana, **same_household) == outcome(guest(blog), **same_household) == "visible"
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        assert outcome(again, **same_household) == "visible"


def test_addresses_are_hashed_and_forgotten(news, blog, guest):
    hashes = {guest(site).commenter.address_hash for site in (news, blog)}
    assert len(hashes) == 2

    with time_machine.travel(timezone.now() + timedelta(days=31)):
        forget_expired()

    assert set(Commenter.objects.values_list("address_hash", flat=True)) == {""}


@pytest.mark.parametrize(
    ("rules", "text", "for_guest", "for_member"),
    [
        ({}, "See ld.so", "visible", "visible"),
        ({}, "See [this](//a.example)", "link", "visible"),
        ({"hold_links": "everyone"}, "See HTTP://a.example", "link", "link"),
        ({"hold_links": "nobody"}, "See https://a.example", "visible", "visible"),
        ({"hold_guests": True}, "Hello", "guest", "visible"),
        ({"hold_all": True}, "Hello", "all", "all"),
        ({"held_words": "vote"}, "VOTE now", "word", "word"),
        ({"banned_words": "bi"}, "bi", "banned_word", "banned_word"),
        ({"banned_words": "bi"}, "biólogos", "visible", "visible"),
        ({"who_may_post": "sso"}, "Hello", "sign_in_required", "visible"),
    ],
)
def test_rules(news, guest, ana, lia, rules, text, for_guest, for_member):
    gus = guest(news)
    set_rules(news, **rules)

    assert [outcome(who, text) for who in (gus, ana, lia)] == [for_guest, for_member, "visible"]


def test_markup_cannot_hide_a_word(news, ana):
    set_rules(news, banned_words="spam")

    assert outcome(ana, "sp**a**m") == "banned_word"


def test_newcomer_is_someone_with_nothing_published(news, ana, cy):
    assert outcome(ana) == "visible"
    set_rules(news, hold_newcomers=True)

    assert [outcome(who) for who in (ana, cy, cy)] == ["visible", "newcomer", "newcomer"]


def test_trusted_person_is_never_held(news, ana):
    set_rules(news, hold_all=True)
    update(ana.commenter, trusted=True)

    assert outcome(ana) == "visible"


def test_rate_is_per_person_for_both_kinds(news, ana, cy):
    set_rules(news, posts_per_minute=2)

    outcomes = [outcome(ana), outcome(ana, live=True), outcome(ana), outcome(cy)]

    assert outcomes == ["visible", "visible", "too_fast", "visible"]


def test_guests_share_their_addresss_allowance(news, guest, person):
    set_rules(news, posts_per_minute=1)

    assert [outcome(guest(news)) for _ in range(4)] == ["visible"] * 3 + ["shared_address"]
    assert {outcome(person(news)) for _ in range(4)} == {"visible"}


def test_limits_apply_while_redis_is_away(news, ana, monkeypatch, tmp_path):
    set_rules(news, posts_per_minute=1)
    away = redis.Redis.from_url(f"unix://{tmp_path}/none")
    monkeypatch.setattr(limits, "get_redis", lambda: away)

    assert [outcome(ana), outcome(ana)] == ["visible", "too_fast"]
