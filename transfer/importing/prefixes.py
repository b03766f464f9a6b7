"""Mapping a site's old URL prefixes to its new ones."""

import re
from collections.abc import Iterable

from django.utils.encoding import uri_to_iri

from core.refusals import BadInput

MAX_PREFIXES = 200

_URL = re.compile(r"(?:https?://)?(?:www\.)?([^/?#]*)(.*)", re.IGNORECASE | re.DOTALL)
_PAIR = re.compile(r"\s*(?:=>|->|→)\s*|[,;]?\s+|[=,;](?=https?://)", re.IGNORECASE)


class Prefixes:
    """The longest matching prefix wins. Scheme, `www.` and the host's case do not matter."""

    def __init__(self, pairs: Iterable[tuple[str, str]], home: str) -> None:
        """`home` is the site's own origin, which a bare path belongs to."""
        self.home = home
        self.pairs = sorted(
            ((_compared(self.complete(old)), self.complete(new)) for old, new in pairs),
            key=lambda pair: -len(pair[0]),
        )
        self.unused = {old for old, _ in self.pairs}

    def apply(self, url: str) -> str:
        compared = _compared(url) if self.pairs else ""
        for old, new in self.pairs:
            stem = old.removesuffix("/")
            rest = compared[len(stem) :]
            # /blog takes /blog/a and /blog?a along, but not /blogroll.
            if compared.startswith(stem) and (rest[:1] in "/?#" or old.endswith(("=", "-", "_"))):
                self.unused.discard(old)
                return (new.removesuffix("/") if rest[:1] == "/" else new) + rest
        return url

    def complete(self, url: str) -> str:
        if url.startswith("//"):
            return f"https:{url}"
        if not url.startswith("/"):
            return url if "://" in url else f"https://{url}"
        if not self.home:
            raise BadInput(
                "no_host",
                f"The path {url[:100]!r} has no host, and neither has the site."
                " Add an allowed origin to the site first.",
            )
        return self.home + url


def parse_pairs(text: str) -> list[tuple[str, str]]:
    """One pair a line: the old prefix and the new, with a space or an arrow between."""
    pairs = []
    for line in filter(None, map(str.strip, text.splitlines())):
        match _PAIR.split(line):
            case [old, new] if old and new:
                pairs.append((old, new))
            case _:
                raise BadInput(
                    "bad_prefix", f"{line[:200]!r} is not an old prefix, a space and a new prefix."
                )
    if len(pairs) > MAX_PREFIXES:
        raise BadInput("bad_prefix", f"An import maps at most {MAX_PREFIXES} prefixes.")
    return pairs


def _compared(url: str) -> str:
    return _URL.sub(lambda parts: parts[1].lower() + uri_to_iri(parts[2]), url, count=1)
