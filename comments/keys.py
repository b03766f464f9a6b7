"""Page keys: the one spelling under which a site's page is stored and found.

A key is the site's own id for the page, or its URL in a normal form that starts with "https://".
"""

import re
import string
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

import idna

from core.refusals import BadInput

# A btree entry holds 2,704 bytes, and the site's name shares it.
MAX_KEY_BYTES = 2000
MAX_URL_LENGTH = 8000

_URL = re.compile("https?://", re.IGNORECASE | re.ASCII)
_HOST = re.compile(r"[a-z0-9_.-]+|\[[0-9a-f:.]+\]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_ESCAPE = re.compile("%([0-9A-Fa-f]{2})?")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_INDEX_NAMES = frozenset({"", "index.html", "index.htm"})
_TRACKING = re.compile(
    r"(utm_\w*|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|ttclid|igshid|srsltid"
    r"|mc_cid|mc_eid|mkt_tok|_ga|_gl|_hsenc|_hsmi)(=|$)",
    re.IGNORECASE,
)


class _Url(NamedTuple):
    scheme: str
    host: str
    port: str
    segments: list[str]
    fields: list[str]

    def __str__(self) -> str:
        query = "?" + "&".join(self.fields) if self.fields else ""
        return f"{self.scheme}://{self.host}{self.port}/{'/'.join(self.segments)}{query}"


def is_url(page: str) -> bool:
    return _URL.match(page) is not None


def normalise_key(page: str) -> str:
    """The key of the page that a widget, an owner or an import calls `page`."""
    key = _check_text(page)
    if is_url(key):
        _, host, port, segments, fields = _parse(key)
        while segments and segments[-1] in _INDEX_NAMES:
            segments.pop()
        fields = sorted(field.replace("+", "%20") for field in fields)
        key = str(_Url("https", _without_www(host), port, segments, fields))
    if len(key.encode()) > MAX_KEY_BYTES:
        raise BadInput("bad_page", f"The page's id or URL is longer than {MAX_KEY_BYTES:,} bytes.")
    return key


def clean_url(url: str) -> str:
    """The URL to link to: as the site spells it, without credentials, tracking or fragment."""
    url = _check_text(url)
    if not is_url(url):
        raise BadInput("bad_page", "The page's URL must start with http:// or https://.")
    return str(_parse(url))


def is_on_hosts(url: str, hosts: Iterable[str]) -> bool:
    return _without_www(_parse(url).host).strip("[]") in map(_without_www, hosts)


def _check_text(page: str) -> str:
    if not (page := page.strip()):
        raise BadInput("bad_page", "The page's id or URL is empty.")
    if len(page) > MAX_URL_LENGTH:
        raise BadInput("bad_page", "The page's id or URL is too long.")
    if _UNPRINTABLE.search(page):
        raise BadInput("bad_page", "The page's id or URL holds a control character.")
    return page


def _parse(url: str) -> _Url:
    try:
        parts = urlsplit(url)
        port = "" if parts.port in {None, 80, 443} else f":{parts.port}"
        host = unquote(parts.hostname or "").lower()
        host = host if host.isascii() else idna.encode(host, uts46=True).decode()
    except ValueError as error:
        raise BadInput("bad_page", "The page's URL has a bad host or port.") from error
    host = f"[{host}]" if ":" in host else host.rstrip(".")
    if not _HOST.fullmatch(host):
        raise BadInput("bad_page", "The page's URL has a bad host or port.")
    fields = [f for f in _escape(parts.query).split("&") if f and not _TRACKING.match(f)]
    return _Url(parts.scheme, host, port, _resolve_dots(_escape(parts.path)), fields)


def _escape(text: str) -> str:
    """Percent-encode exactly what has to be, in upper case (RFC 3986, 6.2.2)."""

    def respell(match: re.Match[str]) -> str:
        if not match[1]:
            return "%25"
        character = chr(int(match[1], 16))
        return character if character in _UNRESERVED else match[0].upper()

    return _ESCAPE.sub(respell, quote(text, safe="%/?:@!$&()*+,;="))


def _resolve_dots(path: str) -> list[str]:
    segments: list[str] = []
    for segment in path.split("/")[1:]:
        if segment == "..":
            del segments[-1:]
        elif segment != ".":
            segments.append(segment)
    return segments


def _without_www(host: str) -> str:
    return re.sub(r"^(www\.)+", "", host)
