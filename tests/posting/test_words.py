import pytest
from hypothesis import given
from hypothesis import strategies as st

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
        ("* ,\n", "anything"),
    ],
)
def test_not_caught(listed, text):
    assert find_word(listed, text) is None


@given(st.text(st.characters(categories=["Ll", "Lu"]), min_size=1, max_size=8), st.text())
def test_any_listed_word_is_caught_in_any_case_beside_any_other_entry(word, other):
    assert find_word(f"{other}\n{word}", f"well, {word.lower()} then")
