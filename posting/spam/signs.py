"""Signs of spam that need no training. They look at a text's form, never at its subject."""

import math
import re
from typing import NamedTuple

MANY_LINKS = 3


class Sign(NamedTuple):
    name: str
    # How sure this sign alone makes us. None is enough to hold a comment by itself.
    weight: float


LINK = Sign("link", 0.25)
LINKS = Sign("links", 0.4)
SHORT_LINK = Sign("short link", 0.5)
REFERRAL = Sign("referral", 0.5)
HIDDEN_LINK = Sign("hidden link", 0.45)
FORUM_MARKUP = Sign("forum markup", 0.55)
MESSENGER = Sign("messenger", 0.5)
PHONE = Sign("phone", 0.35)
EMAIL = Sign("email", 0.25)
INCOME = Sign("income", 0.35)
DISGUISE = Sign("disguise", 0.35)
SHOUTING = Sign("shouting", 0.15)

_LINK = re.compile(r"https?://(?:www\.)?|www\.")
_ENDINGS = r"(?:com|net|org|info|biz|xyz|top|site|online|shop|ru)\b"
# Each pattern runs only if the text holds one of its cues: a substring test is far cheaper
# than a search, and most texts have no cue. Repeats are bounded, so time stays linear.
_PATTERNS = [
    (sign, cues, re.compile(pattern))
    for sign, cues, pattern in [
        (SHORT_LINK, ("/",), r"\b(?:\w{2,6}\.(?:ly|gl|gd|gy)|tinyurl\.com|t\.co)/\w"),
        (REFERRAL, ("=",), r"[?&](?:ref|referr?al|aff|affiliate|invite|promo)(?:_?id|_?code)?="),
        (HIDDEN_LINK, ("dot", " .", ".]"), rf"\w ?(?:[(\[](?:dot|\.)[)\]]| \.) ?{_ENDINGS}"),
        (FORUM_MARKUP, ("[url", "[link"), r"\[(?:url|link)[=\]]"),
        (MESSENGER, (".me/", ".gg/", "whatsapp.com"), r"\b(?:t|wa)\.me/|discord\.gg/|chat\.whats"),
        (MESSENGER, ("whatsapp", "telegram"), r"(?:whatsapp|telegram)\W{0,4}[@+\d]"),
        (PHONE, ("+",), r"\+\d(?:[ ().-]{0,2}\d){9}"),
        (EMAIL, ("@",), r"\w@[\w-]{1,63}\.[a-z]{2}"),
        (
            INCOME,
            ("$", "€", "£"),
            r"[$€£] ?\d[\d,.]{1,9}k?\+? ?(?:/|a |per |every )?(?:hour|day|daily|week|month)",
        ),
    ]
]
# Cyrillic letters inside a Latin word, or a word in mathematical or circled letters.
_DISGUISE = re.compile(r"[a-z][\u0430-\u044f]{1,3}[a-z]|[\U0001d400-\U0001d7ff\u24b6-\u24e9]{4}")


def find_signs(text: str) -> set[Sign]:
    lower = text.lower()
    signs = set()
    for sign, cues, pattern in _PATTERNS:
        if any(map(lower.__contains__, cues)) and pattern.search(lower):
            signs.add(sign)
    if links := len(_LINK.findall(lower)):
        signs.add(LINK)
    if links >= MANY_LINKS:
        signs.add(LINKS)
    if not lower.isascii() and _DISGUISE.search(lower):
        signs.add(DISGUISE)
    if len(text) > 30 and text.isupper():
        signs.add(SHOUTING)
    return signs


def weigh(signs: set[Sign]) -> float:
    """The chance that at least one of the signs is right, taking them as independent."""
    return 1.0 - math.prod(1 - sign.weight for sign in signs)
