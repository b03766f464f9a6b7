"""Finding a site's listed words in a text, through case and look-alike forms.

Accents count: a list that holds "ano" does not catch "año".

An Aho-Corasick automaton finds every place where a word might be, in one pass over the text.
Each such candidate is then checked for its edges and its spelling.
"""

import unicodedata
from functools import cache
from operator import attrgetter
from string import ascii_lowercase
from sys import getsizeof
from threading import Lock
from typing import NamedTuple

import regex
from ahocorasick import Automaton
from cachetools import LRUCache, cached
from confusable_homoglyphs.confusables import confusables_data

CACHE_BYTES = 64 * 2**20
# Only a list and a text that were made for each other, such as "a, aa, aaa", come near this.
MAX_CHECKED_CHARACTERS = 100_000

_BYTES_PER_WORD = 300
# The library walks its trie by recursion in C, so a very long key would overflow the stack.
_KEY_CHARACTERS = 100
_SEPARATORS = regex.compile(r"[\r\n\t,;\uff0c\u3001\uff1b\u060c]+")
# A look-alike is folded to the bold form of its Latin letter, so that it can still be told from
# the real one. NFKC has by then taken these out of the text, and `casefold` leaves them alone.
_BOLD = "".join(chr(ord("\N{MATHEMATICAL BOLD SMALL A}") + place) for place in range(26))
_UNBOLD = str.maketrans(_BOLD, ascii_lowercase)
# Invisible characters, and marks on a Latin letter. Looking behind last makes the scan quicker.
_IGNORED = regex.compile(
    r"\p{Default_Ignorable_Code_Point}"
    rf"|[\p{{Mn}}\p{{Me}}](?<=[A-Za-z{_BOLD[0]}-{_BOLD[-1]}].)[\p{{Mn}}\p{{Me}}]*"
)
# Scripts that put no spaces between words have no word edges to look for.
_UNSPACED = (
    r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
)
_IS_LETTER = regex.compile(rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]", regex.V1).match
# In a short word a digit is more often itself: "b1" is not "bi".
_STAND_INS = {"a": "4@", "e": "3", "i": "1!", "l": "1|", "o": "0", "s": "5$"}
_STAND_IN_MIN_LETTERS = 4
# Spells a word and all its disguises alike. "1" stands for both "i" and "l", so those two merge.
_SKELETON = tuple(zip(f"{_BOLD}4@31!|l05$", f"{ascii_lowercase}aaeiiiioss", strict=True))


class _Word(NamedTuple):
    entry: str
    form: str
    is_prefix: bool


class _Index(NamedTuple):
    # Maps each skeleton to the words that have it.
    automaton: Automaton
    size_bytes: int


def find_word(word_list: str, text: str) -> str | None:
    """The first entry that the text holds, as it is listed."""
    if not word_list or not (automaton := _prepare(word_list).automaton):
        return None
    for form in _fold(text):
        spaced, checked = " ".join(form.split()), 0
        for last, words in automaton.iter(_to_skeleton(spaced)):
            for word in words:
                checked += len(word.form)
                # Giving up counts as a match, or padding would get a word past the list.
                if _is_match(word, spaced, last) or checked > MAX_CHECKED_CHARACTERS:
                    return str(word.entry)
    return None


def fold(text: str) -> set[str]:
    """The plain forms of a text.

    There can be two, since a capital and its small letter may resemble different Latin ones.
    """
    return {form.translate(_UNBOLD) for form in _fold(text)}


def _fold(text: str) -> list[str]:
    if text.isascii():
        return [text.lower()]
    text = _IGNORED.sub("", unicodedata.normalize("NFKC", text))
    table = _look_alikes()
    forms = dict.fromkeys([text.casefold().translate(table), text.translate(table).casefold()])
    return [_IGNORED.sub("", form) for form in forms]  # Folding İ leaves a dot behind.


def _to_skeleton(text: str) -> str:
    for letter, plain in _SKELETON:  # Far quicker than `translate`, outside ASCII.
        text = text.replace(letter, plain)
    return text


def _is_match(word: _Word, text: str, key_last: int) -> bool:
    """Whether the word itself is there, where its key ends at `key_last`."""
    start = key_last + 1 - min(len(word.form), _KEY_CHARACTERS)
    if (end := start + len(word.form)) > len(text):
        return False
    if start and _IS_LETTER(text, start - 1) and _IS_LETTER(word.form):
        return False
    if not word.is_prefix and _IS_LETTER(text, end) and _IS_LETTER(word.form[-1]):
        return False
    if (found := text[start:end]) == word.form:
        return True
    # Neither a number nor a plain Latin word is a disguise: "cop" is not the Russian for litter.
    if found.isdigit() or (found.isascii() and not word.form.isascii()):
        return False
    stand_ins = _STAND_INS if len(found) >= _STAND_IN_MIN_LETTERS else {}
    pairs = zip(found.translate(_UNBOLD), word.form.translate(_UNBOLD), strict=True)
    return all(seen in letter + stand_ins.get(letter, "") for seen, letter in pairs)


@cached(LRUCache(CACHE_BYTES, getsizeof=attrgetter("size_bytes")), lock=Lock())
def _prepare(word_list: str) -> _Index:
    stripped = (entry.strip(" \"'\ufeff") for entry in _SEPARATORS.split(word_list))
    entries = list(dict.fromkeys(stripped))
    skeletons: dict[str, list[_Word]] = {}
    # Folding keeps line ends, and one call for the whole list is far quicker than one an entry.
    for folded in _fold("\n".join(entries)):
        keys = _to_skeleton(folded).split("\n")
        for entry, line, key in zip(entries, folded.split("\n"), keys, strict=True):
            if form := _trim(line):
                word = _Word(entry, form, is_prefix=line.rstrip().endswith("*"))
                skeletons.setdefault(_trim(key)[:_KEY_CHARACTERS], []).append(word)
    automaton = Automaton()
    for skeleton, words in skeletons.items():
        automaton.add_word(skeleton, tuple(dict.fromkeys(words)))
    automaton.make_automaton()
    words_bytes = _BYTES_PER_WORD * sum(map(len, skeletons.values()))
    # The list's text is kept three times: as the cache's key, as entries and as forms.
    size_bytes = getsizeof(automaton) + words_bytes + 3 * getsizeof(word_list)
    return _Index(automaton, size_bytes)


def _trim(line: str) -> str:
    return " ".join(line.split()).strip("* ")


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
            twin = "i" if latin[0] == "l" and letter.isupper() else latin[0].lower()
            table[ord(letter)] = _BOLD[ascii_lowercase.index(twin)]
    return table
