"""A site under a new site's rules, and the requests of its readers, moderator and owner."""

import itertools
import json
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import httpx
import jwt
from django.conf import settings
from django.test import Client as DjangoClient
from lxml import html

from benchmarks import wrk
from benchmarks.harness import Product

READERS = 1000


class Tenant:
    def __init__(self, hub: Product, name: str) -> None:
        from benchmarks import seed

        self.hub, self.name, self.sentence = hub, name, seed.sentence
        self.secret = json.loads(hub.command("create_site", name, "--json"))["sso_secret"]
        self.readers = itertools.cycle(seed.add_people([name] * READERS))
        self.keys = itertools.count()
        self.moderator = self.sign_in("Lia", role="moderator")["token"]
        self.owner_session = self._make_owner()
        self.video = self.call("/videos", {"site": name, "title": "Launch"}, self.moderator)["id"]

    def call(self, path: str, body: Mapping[str, object], token: str = "") -> dict[str, Any]:
        """A POST that sets the scene, and has to succeed."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        answer = httpx.post(self.hub.url + path, json=body, headers=headers, trust_env=False)
        return dict(json.loads(answer.raise_for_status().content or "{}"))

    def sign_in(self, name: str, **claims: str) -> dict[str, Any]:
        claim = {"sub": name, "name": name, "exp": int(time.time()) + 600, **claims}
        return self.call("/sessions", {"site": self.name, "sso": jwt.encode(claim, self.secret)})

    def page_url(self, path: object) -> str:
        return f"https://{self.name}/{path}"

    def request(self, path: str, body: object = None, token: str = "") -> bytes:
        headers = {"Accept-Encoding": "identity"}
        if token:
            headers |= {"Authorization": f"Bearer {token}", "Idempotency-Key": str(next(self.keys))}
        return wrk.request(path, origin=f"https://{self.name}", body=body, headers=headers)

    def read(self, page: object, sort: str = "old") -> bytes:
        query = {"site": self.name, "page": self.page_url(page), "sort": sort}
        return self.request(f"/comments?{urlencode(query)}")

    def post(self, page: object, text: str = "", token: str = "") -> bytes:
        body = {"site": self.name, "page": self.page_url(page), "text": text or self.sentence()}
        return self.request("/comments", body, token or next(self.readers))

    def post_live(self, token: str = "") -> bytes:
        path = f"/videos/{self.video}/comments"
        return self.request(path, {"text": self.sentence(12)}, token or next(self.readers))

    def vote(self, comment_id: str) -> bytes:
        request = self.request(f"/comments/{comment_id}/vote", {"value": 1}, next(self.readers))
        return b"PUT" + request.removeprefix(b"POST")

    def heart(self) -> bytes:
        body = {"count": 1, "client": f"viewer-{next(self.keys) % READERS}"}
        return self.request(f"/videos/{self.video}/hearts", body)

    def submit(self, path: str, typed: Mapping[str, str]) -> None:
        """Open a form in the admin as the owner, type in it and save it. This blocks."""
        cookies = {settings.SESSION_COOKIE_NAME: self.owner_session}
        with httpx.Client(cookies=cookies, timeout=300, trust_env=False, verify=False) as browser:
            page = html.fromstring(browser.get(self.hub.url + path).raise_for_status().text)
            [form] = (form for form in page.forms if set(typed) & set(form.fields))
            answer = browser.post(self.hub.url + path, data={**dict(form.form_values()), **typed})
        if not answer.is_redirect:
            raise SystemExit(f"{path} was not saved: {answer.status_code}.")

    def _make_owner(self) -> str:
        from sites.models import Account, Role

        account = Account.objects.create_user(f"owner@{self.name}")
        Role.objects.create(site_id=self.name, account=account, kind="owner")
        browser = DjangoClient()
        browser.force_login(account)
        return browser.cookies[settings.SESSION_COOKIE_NAME].value
