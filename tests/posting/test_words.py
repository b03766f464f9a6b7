import pytest
from hypothesis import given
from hypothesis import strategies as st

from posting import words
from posting.words import find_word


@pytest.mark.parametrize(
    ("listed", "text"),
    [
        ("bi", "so: BI!"),
        ("spam", "ＳＰＡＭ"),
        ("spam", "𝐬𝐩𝐚𝐦"),
        ("spam", "s\u200bp\u00adam"),
        ("spam", "s\u0440\u0430m"),
        ("bit", "\u0412\u0406\u0422"),
        ("spam", "s\u0336p\u0336a\u0336m\u0336"),
        ("spam", "$p4m"),
        ("spam", "_spam_"),
        ("straße", "STRASSE"),
        ("дурак", "Ты ДУРАК."),
        ("馬鹿", "お前は馬鹿だ"),
        ("spam", "これはspamです"),
        ("غبي", "أنت غبي جدا"),
        ("buy  now", "Buy\n now"),
        ("scam*", "scammers"),
        ("1488", "it is 1488"),
        ("🍆", "a🍆b"),
        ("c++", "I like C++"),
        ("kill", "k1|1!"),
        ("sick, slck", "sick"),
        ("spam", "spammers spam"),
        ("cop", "\u0441\u043e\u0440"),
        ("\u0441\u043e\u0440", "\u0421\u041e\u0420"),
        ("\u0441\u043e\u0440", "cop, c\u043ep"),
        ("\u0441\u043e\u0440, cop", "cop"),
        pytest.param("ab" * 25_000, "AB" * 25_000, id="one entry as long as a list"),
        ('\ufeffeggs\r\n\r\n ham ; "spam",', "spam"),
    ],
)
def test_caught(listed, text):
    assert find_word(listed, text)


@pytest.mark.parametrize(
    ("listed", "text"),
    [
        ("bi", "biólogos"),
        ("bi", "bio\u0301logos"),
        ("bi", "level B1"),
        ("ano", "un año"),
        ("lose", "1053"),
        ("кот", "который"),
        ("कम", "कमी"),
        ("a.c", "abc"),
        ("sick", "slck"),
        ("pass", "pa$$word"),
        ("h4te", "hate"),
        ("\u0441\u043e\u0440", "a good cop"),
        ("\u0441\u043e\u0440", "cop, \u0441\u043e\u0440\u043e\u043a"),
        ("\u0412\u041e\u0422", "BOT"),
        pytest.param("a" * 200 + "b", "a" * 200 + "c", id="a long entry's start alone"),
        pytest.param("a" * 200, "a" * 150, id="a text that ends first"),
        ("* ,\n", "anything"),
    ],
)
def test_not_caught(listed, text):
    assert find_word(listed, text) is None


@pytest.mark.parametrize(
    ("entry", "text"), [("μαλάκας", "ΜΑΛΆΚΑΣ!"), ("Spam", "$p4m"), ("scam*", "scammers")]
)
def test_the_entry_is_quoted_as_listed(entry, text):
    assert find_word(f"eggs; {entry}\r\nham", text) == entry


def test_a_text_that_takes_too_many_checks_counts_as_a_match():
    nested = ",".join("a" * length for length in range(1, 100))

    assert find_word(nested, "a" * 20 + "b") is None
    assert find_word(nested, "a" * 5000 + "b")


def test_prepared_lists_are_dropped_to_keep_within_the_limit():
    for site in range(30):
        listed = ",".join(f"{number}-{site}" for number in range(7000))
        assert find_word(listed, f"6999-{site}") == f"6999-{site}"
        assert words._prepare.cache.currsize <= words.CACHE_BYTES

    assert len(words._prepare.cache) < 30


@given(st.text(st.characters(categories=["Ll", "Lu"]), min_size=1, max_size=8), st.text())
def test_any_listed_word_is_caught_in_any_case_beside_any_other_entry(word, other):
    assert find_word(f"{other}\n{word}", f"well, {word.lower()} then")
