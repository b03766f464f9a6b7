"""How much a live comment is worth showing, from 0 to 9. It is rated once, when posted."""

import re
import unicodedata
from itertools import groupby

import regex

# Above any rating that can be earned, so that the staff's comments sort first.
STAFF = 10
BEST_REPEAT = 2
# A pasted speech comes back with its ending changed, so only its opening counts.
GIST_WORDS = 10

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_RUN = re.compile(r"(\D)\1+")
_MENTION = re.compile(r"@\S+")


def split_words(text: str) -> list[str]:
    """The words with case, width, mentions and stretching ("nooo") taken out, else the symbols."""
    plain = _RUN.sub(r"\1", unicodedata.normalize("NFKC", text).casefold())
    plain = _MENTION.sub("", plain).strip() or plain
    return _WORD.findall(plain) or [symbol for symbol, _ in groupby("".join(plain.split()))]


def gist(words: list[str]) -> str:
    """The same for texts that say the same: "LUL", "lul!!" and "LUL LUL LUL"."""
    return " ".join(sorted(set(words[:GIST_WORDS])))


def rate(
    words: list[str], *, spam_score: float, is_guest: bool, is_repeat: bool, is_flood: bool
) -> int:
    distinct = set(words)
    # Counted in letters, since not every script puts spaces between words.
    letters = sum(map(len, distinct))
    rating = 6 + (letters >= 8) + (letters >= 20) + (not is_guest)
    if len(words) > 2 * len(distinct):
        rating -= 3
    if is_flood:
        rating -= 4
    if is_repeat:
        rating = min(rating - 5, BEST_REPEAT)
    return max(0, rating - round(9 * spam_score))
