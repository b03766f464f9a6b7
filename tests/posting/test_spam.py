import random
from statistics import mean
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.spam import leave_one_out, read_videos
from posting.models import SpamFilter
from posting.spam import judge, learn
from tests.cast import set_rules
from tests.shortcuts import post_nested

SPAM = [(f"Cheap replica watches, offer {n}, order today", True) for n in range(30)]
GOOD = [(f"The booster on flight {n} landed beautifully", False) for n in range(30)]
PITCH = "Order replica watches today"


def teach(site, examples):
    has_filter = learn(site.name, examples)
    site.refresh_from_db()
    return has_filter


@pytest.mark.parametrize(
    "text",
    [
        "I make $900 a day, see https://bit.ly/example",
        "Recover your coins. WhatsApp +1 202 555 0100",
        "[url=https://shop.example]pills[/url]",
        "Join https://t.me/example https://a.example https://b.example",
        "Ch\u0435ap prizes at prizes (dot) com",
    ],
)
def test_signs_together_hold_from_the_first_day(news, text):
    assert judge(news, text)[1:] == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        "The source is https://nasa.example/report",
        "See https://a.example, https://b.example and https://c.example",
        "Rent here is $1,400 a month",
        "THAT WAS THE BEST LANDING THAT I HAVE EVER SEEN",
        "Привет! Falcon сел на баржу",
        "Write to the editor, desk@news.example",
        "",
    ],
)
def test_ordinary_comments_are_not_held(news, text):
    assert not judge(news, text).hold


def test_a_filter_learns_for_its_own_site_only(news, blog):
    assert teach(news, SPAM + GOOD)

    assert judge(news, PITCH)[1:] == (True, True)
    assert judge(news, "ＯＲＤＥＲ ＲＥＰＬＩＣＡ ＷＡＴＣＨＥＳ").hold
    assert not judge(news, "That booster landed").hold
    assert not judge(blog, PITCH).hold


def test_it_learns_scripts_without_spaces(news):
    spam = [(f"激安ブランド時計を今すぐ注文{n}", True) for n in range(30)]
    teach(news, spam + [(f"見事な着陸でしたね{n}", False) for n in range(30)])

    assert (judge(news, "ブランド時計が激安").hold, judge(news, "着陸が見事").hold) == (True, False)


@pytest.mark.parametrize(
    "examples", [[], SPAM, GOOD, SPAM[:19] + GOOD, SPAM + GOOD[:19], SPAM[:1] * 500 + GOOD]
)
def test_too_little_or_one_class_teaches_nothing(news, examples):
    assert not teach(news, examples)
    assert not judge(news, SPAM[0][0]).hold


def test_labels_that_follow_no_pattern_teach_nothing(news):
    chance = random.Random(1)
    words = [f"w{n}" for n in range(300)]

    assert not teach(news, [(" ".join(chance.sample(words, 8)), n % 2 == 0) for n in range(400)])


def test_unknown_words_are_not_held_however_much_spam_there_was(news):
    assert teach(news, [(f"{text} x{n}", True) for text, _ in SPAM for n in range(30)] + GOOD)

    assert not judge(news, "Wspaniałe lądowanie, gratulacje dla całego zespołu").hold


def test_retraining_replaces_the_filter_in_memory(news):
    teach(news, SPAM + GOOD)
    assert judge(news, PITCH).hold

    teach(news, [(text, not is_spam) for text, is_spam in SPAM + GOOD])
    assert not judge(news, PITCH).hold

    teach(news, [])
    assert (judge(news, GOOD[0][0]).hold, SpamFilter.objects.count()) == (False, 0)


def test_scoring_queries_once_per_filter(news, blog, django_assert_num_queries):
    teach(news, SPAM + GOOD)

    with django_assert_num_queries(1):
        for site in (news, news, blog):
            judge(site, PITCH)


def test_a_deleted_site_gets_no_filter():
    assert (learn("gone.org", SPAM + GOOD), SpamFilter.objects.count()) == (False, 0)


def test_only_the_trained_filter_holds_an_sso_users_plain_text(news, ana, guest):
    def state(client, text):
        client.commenter.site = news
        return post_nested(client.commenter, text, page=str(uuid4())).state

    set_rules(news, hold_links="nobody")
    plain = "Recover your coins. WhatsApp +1 202 555 0100"
    assert (state(ana, plain), state(guest(news), plain)) == ("visible", "held")

    teach(news, SPAM + GOOD)
    assert state(ana, PITCH) == "held"


def test_any_text_gets_a_score(news):
    teach(news, SPAM + GOOD)

    @given(st.text(st.characters(exclude_categories=()), max_size=2000))
    def check(text):
        assert 0 <= judge(news, text).score <= 1

    check()


def test_it_beats_tf_idf_on_a_video_that_it_has_not_read(shared_data):
    trials = leave_one_out(read_videos(shared_data / "spam")).values()

    assert mean(trial.accuracy for trial in trials) > 92.5
    assert mean(trial.good_held for trial in trials) < 7.6
