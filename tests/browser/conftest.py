"""Chromium, and a host site on an origin of its own."""

import itertools
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from sites.actions import allow_origin

expect.set_options(timeout=10_000)

HOST_PAGE = """<!doctype html><html lang="{lang}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>Article</title>{head}
<script type="module" src="{server}/embed.js"></script></head>
<body><main><h1>Article</h1>{body}</main></body></html>"""


@pytest.fixture(scope="package")
def browser():
    # Playwright runs an event loop in this thread, which would make Django refuse to query.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        found = shutil.which("chromium") or shutil.which("chromium-browser")
        chromium = playwright.chromium.launch(
            executable_path=os.environ.get("HUBBUB_TEST_CHROMIUM") or found
        )
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser, server):
    """Opens a page in a browser profile of its own. An uncaught script error fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        context = browser.new_context(**{"base_url": server, "locale": "en-GB", **options})
        context.set_default_timeout(15_000)
        context.on("weberror", lambda failure: errors.append(failure.error))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def admin_page(new_page, server, settings):
    """Opens a page that is signed in as one of the `staff` fixture's clients."""

    def open_page(client, **options):
        opened = new_page(**options)
        name = settings.SESSION_COOKIE_NAME
        opened.context.add_cookies(
            [{"name": name, "value": client.cookies[name].value, "url": server}]
        )
        return opened

    return open_page


class HostSite(BaseHTTPRequestHandler):
    def do_GET(self):
        body, headers = self.server.files.get(self.path.partition("?")[0], (None, {}))
        self.send_response(404 if body is None else 200)
        for name, value in {"Content-Type": "text/html; charset=utf-8", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture(scope="package")
def host_site():
    with ThreadingHTTPServer(("127.0.0.1", 0), HostSite) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        yield site
        site.shutdown()


@pytest.fixture
def host(host_site, server, news):
    """Serves a page with the script tag on an origin that news.org allows; returns its URL.

    Bytes are served as they are. `host.origin` is the origin.
    """
    origin = f"http://localhost:{host_site.server_port}"
    allow_origin(site=news, origin=origin)
    host_site.files = {}
    numbers = itertools.count(1)

    def serve(body, path=None, head="", lang="en", headers=None):
        path = path or f"/article-{next(numbers)}"
        if isinstance(body, str):
            body = HOST_PAGE.format(body=body, head=head, lang=lang, server=server).encode()
        host_site.files[path] = body, headers or {}
        return origin + path

    serve.origin = origin
    return serve


@pytest.fixture(scope="package")
def axe():
    """Fails on anything that axe-core reports about the page."""
    engine = Axe()

    def check(page, **options):
        results = engine.run(page, **options)
        assert results.violations_count == 0, results.generate_report()

    return check
