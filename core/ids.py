"""Ids in lower-case base 32. At one length, text order is number order."""

import re
import secrets

ALPHABET = "0123456789abcdefghijklmnopqrstuv"
_ID = re.compile(f"[{ALPHABET}]+")


def encode(number: int, length: int) -> str:
    if not 0 <= number < 1 << 5 * length:
        raise OverflowError(f"{number} does not fit in {length} characters")
    return "".join([ALPHABET[number >> shift & 31] for shift in range(5 * length - 5, -1, -5)])


def decode(text: str) -> int:
    return int(text, 32)


def random_id(length: int) -> str:
    return encode(secrets.randbits(5 * length), length)


def is_id(text: str, length: int) -> bool:
    return len(text) == length and _ID.fullmatch(text) is not None
