"""Serves the widget to other sites: linked, compressed and kept in memory.

Only /embed.js has a fixed address, and browsers revalidate it. All else is under a digest of the
whole widget and is cached for good, so one page never runs files of two versions.
"""

import gzip
import hashlib
from functools import cache

import brotli
from django.conf import settings

from core.hot import Request, Response, get
from core.refusals import Missing
from hubbub.linker import link, minify_json, relocate

SOURCE_DIR = settings.ASSETS_DIR / "static" / "widget"
EMBED = "embed.js"
REVALIDATE = "no-cache"
KEEP = "public, max-age=31536000, immutable"
CONTENT_TYPES = {"js": "text/javascript; charset=utf-8", "json": "application/json"}
COMPRESSORS = {"br": brotli.compress, "gzip": gzip.compress, "identity": bytes}


class Asset:
    """One file. Each encoding is made when it is first asked for."""

    def __init__(self, path: str, text: str, version: str, caching: str) -> None:
        self.body = text.encode()
        self.content_type = CONTENT_TYPES[path.rpartition(".")[2]]
        self.version = version
        self.headers = {
            "Cache-Control": caching,
            "ETag": f'W/"{version}"',
            "Vary": "Accept-Encoding",
        }
        self.responses: dict[str, Response] = {}

    def answer(self, request: Request) -> Response:
        if self.version in request.header(b"if-none-match"):
            return Response(status=304, headers=self.headers)
        accepted = request.header(b"accept-encoding")
        encoding = next((name for name in COMPRESSORS if name in accepted), "identity")
        if encoding not in self.responses:
            named = {} if encoding == "identity" else {"Content-Encoding": encoding}
            self.responses[encoding] = Response(
                COMPRESSORS[encoding](self.body),
                headers=self.headers | named,
                content_type=self.content_type,
            )
        return self.responses[encoding]


@cache
def build() -> dict[str, Asset]:
    """Every file of the widget, by its path from Hubbub's root."""
    sources = {
        path.relative_to(SOURCE_DIR).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(SOURCE_DIR.rglob("*.*"))
        if path.suffix in {".js", ".css", ".json"}
    }
    files = link(sources)
    files |= {path: minify_json(text) for path, text in sources.items() if path.endswith(".json")}
    version = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:10]
    folder = f"widget/{version}"
    embed = Asset(EMBED, relocate(EMBED, files.pop(EMBED), folder), version, REVALIDATE)
    return {EMBED: embed} | {
        f"{folder}/{path}": Asset(path, text, version, KEEP) for path, text in files.items()
    }


async def serve_embed(request: Request) -> Response:
    if settings.DEBUG:
        build.cache_clear()
    return build()[EMBED].answer(request)


async def serve_file(request: Request, path: str) -> Response:
    if asset := build().get(f"widget/{path}"):
        return asset.answer(request)
    raise Missing("missing", "This version of the widget has no such file. Reload the page.")


routes = [get(f"/{EMBED}", serve_embed), get("/widget/{path...}", serve_file)]
