"""People's names, as typed."""

import unicodedata

import regex

from core.refusals import BadInput
from core.text import clean_text

MAX_NAME_CHARACTERS = 60

# Joiners stay, since Persian and emoji need them; direction overrides would reorder the page.
_UNSAFE = regex.compile(r"[\p{Cc}\p{Bidi_Control}\u200b\ufeff]")
_INK = regex.compile(r"[^\s\p{C}\p{M}\p{Default_Ignorable_Code_Point}\u2800]")


def is_blank(text: str) -> bool:
    """True also for fillers and other characters that draw nothing."""
    return _INK.search(text) is None


def tidy_name(name: str) -> str:
    """A name from another system, cut to fit; "" if it would draw nothing."""
    name = _tidy(name)[:MAX_NAME_CHARACTERS].rstrip()
    return "" if is_blank(name) else name


def clean_name(name: str) -> str:
    """A name that its owner can still correct."""
    name = _tidy(name)
    if is_blank(name):
        raise BadInput("name_blank", "Enter a name.")
    if len(name) > MAX_NAME_CHARACTERS:
        detail = f"A name has at most {MAX_NAME_CHARACTERS} characters."
        raise BadInput("name_too_long", detail, limit=MAX_NAME_CHARACTERS)
    return name


def _tidy(name: str) -> str:
    words = clean_text(name[: 10 * MAX_NAME_CHARACTERS]).split()
    return unicodedata.normalize("NFC", _UNSAFE.sub("", " ".join(words))).strip()
