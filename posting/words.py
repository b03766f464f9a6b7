"""Finding a site's listed words in a text, through case and look-alike forms.

Accents count: a list that holds "ano" does not catch "año".
"""

import unicodedata
from functools import cache, lru_cache

import regex
from confusable_homoglyphs.confusables import confusables_data

_SEPARATORS = regex.compile(r"[\r\n\t,;\uff0c\u3001\uff1b\u060c]+")
_IGNORED = regex.compile(r"\p{Default_Ignorable_Code_Point}|(?<=[A-Za-z])[\p{Mn}\p{Me}]+")
# Scripts that put no spaces between words have no word edges to look for.
_UNSPACED = (
    r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
)
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"
_IS_LETTER = regex.compile(_LETTER, regex.V1).match
# In a short word a digit is more often itself: "b1" is not "bi".
_STAND_INS = {"a": "4@", "e": "3", "i": "1!", "l": "1|", "o": "0", "s": "5$"}
_STAND_IN_MIN_LETTERS = 4


def find_word(word_list: str, text: str) -> str | None:
    """The first listed word that the text holds, as it is found there."""
    if not word_list or (pattern := _compile(word_list)) is None:
        return None
    for form in fold(text):
        for match in pattern.finditer(form):
            if not match[0].isdigit() or match[0] in _split(word_list):
                return match[0]
    return None


def fold(text: str) -> set[str]:
    """The plain forms of a text.

    There can be two, since a capital and its small letter may resemble different Latin ones.
    """
    if text.isascii():
        return {text.lower()}
    text = _IGNORED.sub("", unicodedata.normalize("NFKC", text))
    table = _look_alikes()
    forms = text.casefold().translate(table), text.translate(table).casefold()
    return {_IGNORED.sub("", form) for form in forms}  # Folding İ leaves a dot behind.


def _split(word_list: str) -> list[str]:
    return [word for entry in _SEPARATORS.split(word_list) if (word := entry.strip(" \"'\ufeff"))]


@lru_cache(maxsize=256)
def _compile(word_list: str) -> regex.Pattern[str] | None:
    forms = {form.strip() for word in _split(word_list) for form in fold(word)}
    # Grouped by first letter, so that a long list costs little more than a short one.
    groups: dict[str, list[str]] = {}
    for form in sorted(forms):
        if word := form.strip("* "):
            first, *rest = _spell(word)
            start = f"(?<!{_LETTER})" if _IS_LETTER(word[0]) else ""
            end = f"(?!{_LETTER})" if _IS_LETTER(word[-1]) and not form.endswith("*") else ""
            groups.setdefault(start + first, []).append("".join(rest) + end)
    source = "|".join(f"{first}(?:{'|'.join(rests)})" for first, rests in groups.items())
    return regex.compile(source, regex.V1) if groups else None


def _spell(word: str) -> list[str]:
    stand_ins = _STAND_INS if len(word) >= _STAND_IN_MIN_LETTERS else {}
    return [
        r"\s+" if letter == " " else f"[{regex.escape(letter + stand_ins.get(letter, ''))}]"
        for letter in " ".join(word.split())
    ]


@cache
def _look_alikes() -> dict[int, str]:
    """Unicode's confusables (UTS 39), as far as they imitate one Latin letter."""
    table = {}
    for letter, twins in confusables_data.items():
        latin = [
            t["c"] for t in twins if t["c"].isascii() and t["c"].isalpha() and len(t["c"]) == 1
        ]
        if len(letter) == 1 and letter.isalpha() and not letter.isascii() and latin:
            # Unicode files capital I under small l.
            table[ord(letter)] = "I" if latin[0] == "l" and letter.isupper() else latin[0]
    return table
