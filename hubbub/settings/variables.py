"""Reading the environment. An empty variable is an unset one, and a bad one is named."""

import os
from collections.abc import Callable
from typing import TypeVar

from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")

_SWITCH = {
    **dict.fromkeys(["true", "yes", "on", "1"], True),
    **dict.fromkeys(["false", "no", "off", "0"], False),
}


def read_text(name: str, default: str | None = None) -> str:
    """Required unless it has a default."""
    if (text := os.environ.get(name, "").strip() or default) is None:
        raise ImproperlyConfigured(f"Set the {name} environment variable.")
    return text


def read(name: str, parse: Callable[[str], T], wanted: str, default: str | None = None) -> T:
    text = read_text(name, default)
    try:
        return parse(text)
    except (ValueError, KeyError, ImproperlyConfigured):
        # The parser's own message may quote a password.
        raise ImproperlyConfigured(f"Set {name} to {wanted}.") from None


def read_switch(name: str) -> bool:
    return read(name, lambda text: _SWITCH[text.lower()], "true or false", "false")


def split(text: str) -> list[str]:
    return text.replace(",", " ").split()
