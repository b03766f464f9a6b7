"""What Chromium downloads for the comment widget: until the first comments, and with the editor."""

import shutil
from dataclasses import dataclass

import httpx
from playwright.sync_api import Browser, Request, Route, sync_playwright

from benchmarks.harness import Product, product
from benchmarks.report import Result, report

LANGUAGES = ["en", "de", "fr", "es", "ja", "ar"]
# Browsers offer brotli only on HTTPS and to loopback.
ENCODINGS = {"br": "brotli", "gzip": "gzip (plain HTTP)"}

HOST_PAGE = """<!doctype html><html lang="{language}"><title>Article</title>
<script type="module" src="{url}/embed.js"></script>
<hubbub-comments site="demo.example" page="size"></hubbub-comments>"""

# Notes when the first comment enters the page, on the clock that requests are timed by.
WATCH = """
const attach = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  const root = attach.call(this, options);
  new MutationObserver(() => {
    if (root.querySelector("article")) window.shown ??= performance.timeOrigin + performance.now();
  }).observe(root, { childList: true, subtree: true });
  return root;
};
"""


@dataclass
class Download:
    """The URLs of the widget's files, and the number of API requests before the first comments."""

    first: list[str]
    with_editor: list[str]
    calls: int


def kilobytes(urls: list[str], encoding: str) -> float:
    def size(url: str) -> int:
        with httpx.stream("GET", url, headers={"Accept-Encoding": encoding}) as response:
            return sum(map(len, response.raise_for_status().iter_raw()))

    return sum(map(size, urls)) / 1000


def download(browser: Browser, hub: Product, language: str) -> Download:
    """Catalogues count with the JavaScript and CSS."""

    def serve_host(route: Route) -> None:
        route.fulfill(
            content_type="text/html", body=HOST_PAGE.format(url=hub.url, language=language)
        )

    page = browser.new_page()
    requests: list[Request] = []
    page.on("requestfinished", lambda request: requests.append(request))  # noqa: PLW0108
    page.add_init_script(WATCH)
    page.route(f"{hub.url}/article", serve_host)
    page.goto(f"{hub.url}/article")
    page.locator("article").wait_for()
    page.locator("textarea").focus()
    page.locator(".account input").wait_for()
    page.wait_for_load_state("networkidle")

    shown = page.evaluate("shown")
    files = [request for request in requests if request.url.endswith((".js", ".css", ".json"))]
    early = [request for request in requests if request.timing["startTime"] < shown]
    early_files = [request for request in early if request in files]
    calls = [each for each in early if each not in files and each.resource_type == "fetch"]
    page.close()
    return Download([each.url for each in early_files], [each.url for each in files], len(calls))


def main() -> None:
    with product() as hub, sync_playwright() as playwright:
        hub.command("create_site", "demo.example")
        client = playwright.request.new_context(base_url=hub.url)
        guest = client.post("/sessions", data={"site": "demo.example", "name": "Ana"}).json()
        client.post(
            "/comments",
            data={"site": "demo.example", "page": "size", "text": "Liftoff!"},
            headers={"Authorization": f"Bearer {guest['token']}"},
        )
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        downloads = [download(browser, hub, language) for language in LANGUAGES]
        results = []
        for encoding, name in ENCODINGS.items():
            first = max(kilobytes(each.first, encoding) for each in downloads)
            editor = max(kilobytes(each.with_editor, encoding) for each in downloads)
            label = f"Widget in its largest language, {name}"
            results += [
                Result(f"{label}, before the first comments", first, "KB", at_most=10),
                Result(f"{label}, with the editor", editor, "KB", at_most=20),
            ]
    calls = max(each.calls for each in downloads)
    files = max(len(each.first) for each in downloads)
    report(
        [
            *results,
            Result("Widget, API requests to first paint", calls, "requests", at_most=1),
            Result("Widget, files to first paint", files, "files"),
        ]
    )


if __name__ == "__main__":
    main()
