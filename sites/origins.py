"""Site names and origins, as typed."""

import re
from urllib.parse import urlsplit

import idna

from core.http.proxies import parse_address
from core.refusals import BadInput

MAX_ORIGINS = 50
MAX_SITE_NAME_CHARACTERS = 100

_DEFAULT_PORTS = {"http": 80, "https": 443}


def clean_site_name(name: str) -> str:
    """A domain such as news.org, or one word."""
    try:
        cleaned = _encode_host(name.strip())
    except UnicodeError:
        cleaned = ""
    if not 0 < len(cleaned) <= MAX_SITE_NAME_CHARACTERS:
        raise BadInput(
            "bad_site_name",
            f"{name!r} is not a site name. Use letters, digits, hyphens and dots, like news.org.",
        )
    return cleaned


def default_origins(site_name: str) -> list[str]:
    if "." not in site_name:
        return []
    bare = site_name.removeprefix("www.")
    hosts = dict.fromkeys([site_name, bare, f"www.{bare}"])
    return [f"{scheme}://{host}" for scheme in ("https", "http") for host in hosts]


def clean_origin(url: str) -> str:
    """The origin of a URL, spelled as browsers send it. With no scheme, it is https."""
    url = url.strip()
    try:
        parts = urlsplit(url if "://" in url else f"https://{url}")
        host = parts.hostname or ""
        if ":" in host and (address := parse_address(host)):
            host = f"[{address}]"
        else:
            host = _encode_host(host)
        port = "" if parts.port in {None, _DEFAULT_PORTS[parts.scheme]} else f":{parts.port}"
    except (ValueError, KeyError):
        raise BadInput(
            "bad_origin", f"{url!r} is not an origin. Write it like https://news.org."
        ) from None
    return f"{parts.scheme}://{host}{port}"


def clean_origins(text: str) -> list[str]:
    """A list with line ends, spaces, commas or semicolons between its origins."""
    origins = list(dict.fromkeys(clean_origin(url) for url in re.findall(r"[^\s,;]+", text)))
    if len(origins) > MAX_ORIGINS:
        raise BadInput("too_many_origins", f"A site has at most {MAX_ORIGINS} origins.")
    return origins


def _encode_host(host: str) -> str:
    return idna.encode(host.removesuffix("."), uts46=True).decode()
