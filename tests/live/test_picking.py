import json
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.ids import encode
from live.feed import pacing, rating
from live.feed.picking import PER_SECOND, PER_VOICE, add_friends, pick
from live.schemas import FeedComment
from posting.authors import Author


def card(number, stars, author=None):
    luck = random.Random(number).getrandbits(35)
    author = author or f"user{number}"
    return FeedComment(
        encode(number, 9) + encode(luck, 7), Author(author, author, "member"), "text", stars
    )


def rate(text, spam_score=0.0, **flags):
    flags = {"is_guest": False, "is_repeat": False, "is_flood": False} | flags
    return rating.rate(rating.split_words(text), spam_score=spam_score, **flags)


def test_thirty_comments_for_ben():
    cy, dee = card(28, 4, "Cy"), card(29, 3, "Dee")
    others = [card(number, 1 + number % 6) for number in range(20)]
    best = [card(20 + number, stars) for number, stars in enumerate([9, 9, 9, 8, 8, 7, 7, 7])]
    second = [*others, *best, cy, dee]

    assert add_friends(pick(second), frozenset({cy, dee})) == [*best, cy, dee]
    assert not {cy, dee} & set(pick(second))


def test_staff_come_before_friends():
    staff = [card(number, rating.STAFF, "Lia") for number in range(4)]
    friends = [card(number, 9) for number in range(4, 20)]

    chosen = add_friends(pick(staff + friends), frozenset(friends))

    assert (chosen[:4], len(chosen)) == (staff, PER_SECOND)


def test_posting_early_in_the_second_is_no_advantage():
    seconds = [[card(100 * second + place, 7) for place in range(100)] for second in range(100)]

    early = sum(each in second[:50] for second in seconds for each in pick(second))

    assert 450 < early < 550


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 12), st.booleans()), max_size=60))
def test_any_second(rows):
    cards = [card(number, stars, f"u{author}") for number, (stars, author, _) in enumerate(rows)]
    followed = {f"u{author}" for _, author, is_friend in rows if is_friend and author % 3 == 0}
    friends = frozenset(each for each in cards if each.author.id in followed)

    chosen = pick(cards)

    assert chosen == pick(cards[::-1]) == [each for each in cards if each in chosen]
    if len(cards) <= PER_SECOND:
        assert chosen == cards
        return
    voices = Counter(each.author.id for each in chosen)
    assert len(chosen) <= PER_SECOND
    assert max(voices.values()) <= PER_VOICE
    passed_over = [c for c in cards if c not in chosen and voices[c.author.id] < PER_VOICE]
    assert all(each.rating <= min(c.rating for c in chosen) for each in passed_over)
    assert add_friends(chosen, friends) == add_friends(cards, friends)


@given(st.lists(st.tuples(st.floats(0.001, 1.5), st.integers(0, 30))), st.sampled_from([1, 9000]))
def test_no_second_carries_more_than_one_pick(arrivals, viewers):
    pacer, now, sent = pacing.Pacer(), 0.0, []
    for gap, waiting in arrivals:
        now += gap * pacing.TICK_SECONDS
        delay = pacer.delay(now, waiting=waiting, viewers=viewers)
        assert 0 <= delay <= pacing.TICK_SECONDS
        now += delay
        pacer.note_frame(now, waiting)
        sent.append((now, min(waiting, PER_SECOND)))

        second = [count for at, count in sent if at > now - 0.99 * pacing.TICK_SECONDS]
        assert sum(second) <= PER_SECOND
        assert viewers < pacing.CROWD or len(second) == 1


def test_a_quiet_stream_does_not_wait():
    pacer = pacing.Pacer()
    for number in range(20):
        now = number * pacing.TICK_SECONDS / 5
        assert pacer.delay(now, waiting=1, viewers=20) == 0
        pacer.note_frame(now, 1)


@pytest.mark.parametrize(
    "spellings",
    [
        ["LUL", "lul!!", "LUL LUL LUL", "ＬＵＬ", "@ana LUL", "luuuul"],
        ["???", "? ?", "?"],
        [f"If you can read this then the rocket has not left {end}" for end in ("yet", "us LUL")],
        ["🔥🔥🔥", "🔥 🔥"],
    ],
)
def test_spellings_of_one_remark_have_one_gist(spellings):
    assert len({rating.gist(rating.split_words(text)) for text in spellings}) == 1


def test_different_remarks_have_different_gists():
    texts = ["🔥", "😂", "?", "gg", "नमस्ते", "नमस्त", "すごい", "100", "1000", "@ana", "@ben"]

    assert len({rating.gist(rating.split_words(text)) for text in texts}) == len(texts)


def test_spam_repeats_and_floods_rate_low():
    text = "The second stage has separated"

    assert rate(text) == rate("第二段ロケットの分離を確認しました。見事な打ち上げです") == 9
    assert rate(text) > rate(text, is_guest=True) > rate("gg") > rate("gg gg gg gg")
    assert rate("gg") > rate(text, is_flood=True) > rate(text, is_repeat=True)
    assert rate(text, spam_score=0.8) <= 2


@given(st.text(), st.floats(0, 1), st.booleans(), st.booleans())
def test_any_text_is_rated_below_the_staff(text, spam_score, is_repeat, is_flood):
    assert 0 <= rate(text, spam_score, is_repeat=is_repeat, is_flood=is_flood) < rating.STAFF


def test_real_chat_repeats_itself_five_times_less_than_a_random_pick(shared_data):
    log = (shared_data / "livechat" / "twitch-esl-dota2.jsonl").read_text().splitlines()
    gists, texts, cards, repeats = set(), set(), [], set()
    for number, line in enumerate(map(json.loads, log[:10_000])):
        gist = rating.gist(rating.split_words(line["text"]))
        cards.append(card(number, rate(line["text"], is_repeat=gist in gists), line["user"]))
        if line["text"] in texts:
            repeats.add(cards[-1])
        gists.add(gist)
        texts.add(line["text"])

    shown = [each for start in range(0, 10_000, 200) for each in pick(cards[start : start + 200])]

    assert len(shown) == 500
    assert 5 * len(repeats.intersection(shown)) / len(shown) < len(repeats) / len(cards)
