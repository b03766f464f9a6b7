"""Every route against every role on two sites. Each case asks for something of news.example's."""

import re
from contextlib import ExitStack, closing
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx
import pytest
from django.contrib import admin

from tests.realtime.clients import Socket, Stream
from tests.routes import find_route, list_routes
from tests.two_sites import (
    ACCOUNTS,
    AUTHOR,
    BLOG_OWNERS,
    BLOG_STAFF,
    BLOG_TOKENS,
    EVERYONE,
    NO_ONE,
    OPERATOR,
    OWNERS,
    POSTERS,
    READERS,
    STAFF,
    TOKEN_MODERATORS,
    TOKENS,
    World,
)


class Case(NamedTuple):
    """`allowed` roles get what they ask for. Roles in `own` get an answer about their own things
    alone, and all others a refusal. A `body` is JSON, or a form if it is a string.
    """

    request: str
    allowed: set
    body: dict | str | None = None
    own: set = NO_ONE


def stock(path, row, viewers, own, adders=NO_ONE, deleters=NO_ONE):
    """The views that Django gives each model."""
    return [
        Case(f"GET {path}/", viewers, own=own),
        Case(f"GET {path}/?q=news", viewers, own=own),
        Case(f"GET {path}/add/", adders),
        Case(f"GET {path}/{row}/", NO_ONE, own=ACCOUNTS),  # Only redirects to the next.
        Case(f"GET {path}/{row}/change/", viewers),
        Case(f"GET {path}/{row}/history/", viewers),
        Case(f"POST {path}/{row}/delete/", deleters, "post=yes"),
        Case(
            f"POST {path}/", NO_ONE, f"action=delete_selected&post=yes&{PICK}={row}", viewers | own
        ),
    ]


PICK = "_selected_action"
QUEUE, PEOPLE = "/admin/moderation/queue", "/admin/moderation/person"
SITE, JOBS = "/admin/sites/site/{site}", "/admin/transfer/importjob"
VIDEOS, CONSOLE = "/admin/live/video", "/admin/live/video/{video}/console"
ROLES = "roles-TOTAL_FORMS=0&roles-INITIAL_FORMS=0"

TABLE = [
    # Nothing of any site's.
    *(
        Case(f"GET {path}", NO_ONE, own=EVERYONE)
        for path in [
            *("/", "/livez", "/healthz", "/embed.js", "/widget/core/dom.js", "/api/docs"),
            *("/accounts/reset/", "/accounts/reset/sent/", "/accounts/reset/done/"),
            *("/accounts/signup/", "/accounts/confirm/x/", "/accounts/reset/1-x/"),
            *("/admin", "/admin/login/", "/demo/", "/demo/live", "/signin"),
            "/signin/none/login/callback/",
        ]
    ),
    Case("GET /api/schema", NO_ONE, own=EVERYONE),
    Case("GET /metrics", NO_ONE),
    Case("POST /demo/audience", NO_ONE),
    Case("POST /comments/preview", NO_ONE, {"text": "x"}, own=EVERYONE),
    # Public, to whoever knows the name or the id.
    Case("GET /sites/{site}", EVERYONE),
    Case("GET /comments?site={site}&page=p9", EVERYONE),
    Case("GET /comments/html?site={site}&page=p9", EVERYONE),
    Case("GET /comments/counts?site={site}&page=p9", EVERYONE),
    Case("GET /comments/{comment}/thread", EVERYONE),
    Case("GET /comments/{comment}/html", EVERYONE),
    Case("GET /comments/{held}/thread", NO_ONE),
    Case("GET /comments/{held}/html", NO_ONE),
    Case("GET /comments/gone?ids={comment}+{held}", NO_ONE, own=EVERYONE),
    Case("GET /videos/{video}", EVERYONE),
    Case("GET /live/{video}", EVERYONE),
    Case("GET /videos/{video}/replay?from=0", NO_ONE, own=EVERYONE),
    Case("POST /videos/{video}/hearts", NO_ONE, own=EVERYONE),
    # Signing in, and links that carry their own key.
    Case("POST /sessions", EVERYONE, {"site": "{site}", "sso": "{sso}"}),
    Case("POST /sessions", NO_ONE, {"site": "{site}", "sso": "{their_sso}"}),
    Case(
        "POST /sessions/email",
        NO_ONE,
        {"site": "{site}", "email": "a@b.example", "name": "Al"},
        EVERYONE,
    ),
    Case("POST /sessions/code", NO_ONE, {"site": "{site}", "ticket": "t" * 32, "code": "1"}),
    Case("GET /accounts/join/{invitation_key}", EVERYONE),
    Case("GET /accounts/join/{invitation}", NO_ONE),
    *(Case(f"GET {{{act}_link}}", EVERYONE) for act in ("confirm", "stop", "mute")),
    *(Case(f"POST {{{act}_link}}x", NO_ONE) for act in ("confirm", "stop", "mute")),
    # A reader's own things.
    Case("GET /sessions/current", TOKENS, own=BLOG_TOKENS),
    Case("DELETE /sessions/current", TOKENS, own=BLOG_TOKENS),
    Case("GET /account/data", TOKENS, own=BLOG_TOKENS),
    Case("DELETE /account", TOKENS, own=BLOG_TOKENS),
    Case("GET /account/mail", TOKENS, own=BLOG_TOKENS),
    Case("PUT /account/mail", AUTHOR, {"replies": False}, own=TOKENS | BLOG_TOKENS),
    Case("GET /follows", TOKENS, own=BLOG_TOKENS),
    Case("PUT /follows/{person}", READERS),
    Case("DELETE /follows/{followed}", {"news reader"}, own=TOKENS | BLOG_TOKENS),
    Case("GET /comments/mine?site={site}&page=p9", TOKENS),
    # Taking part.
    Case("POST /comments", POSTERS, {"site": "{site}", "page": "p9", "text": "new"}),
    Case(
        "POST /comments",
        NO_ONE,
        {"site": "blog.example", "page": "p9", "text": "new", "parent": "{comment}"},
    ),
    Case("PATCH /comments/{comment}", AUTHOR, {"text": "rewritten"}),
    Case("DELETE /comments/{comment}", AUTHOR),
    Case("GET /comments/{held}/source", AUTHOR),
    Case("PUT /comments/{comment}/vote", READERS, {"value": 1}),
    Case("POST /comments/{comment}/report", READERS),
    Case("POST /videos/{video}/comments", POSTERS, {"text": "new"}),
    Case("POST /videos/{video}/comments/{live}/report", READERS),
    # Moderating with a token.
    *(
        Case(f"POST {path}/{act}", TOKEN_MODERATORS)
        for acts, paths in {
            ("remove", "spam", "ban", "pin", "trust"): ("{comment}", "{live}"),
            ("unban", "distrust"): ("{banneds}", "{banneds_live}"),
            ("approve", "restore"): ("{held}", "{held_live}"),
            ("unpin",): ("{pinned}", "{pinned_live}"),
        }.items()
        for act in acts
        for path in (f"/comments/{paths[0]}", f"/videos/{{video}}/comments/{paths[1]}")
    ),
    Case("POST /videos/{their_video}/comments/{live}/remove", NO_ONE),
    Case("POST /videos", TOKEN_MODERATORS, {"site": "{site}", "title": "New"}),
    Case("PATCH /videos/{video}", TOKEN_MODERATORS, {"title": "New", "site": "blog.example"}),
    # The admin's own views.
    Case("GET /admin/", STAFF, own=ACCOUNTS),
    Case("GET /admin/?site={site}", STAFF, own=ACCOUNTS),
    Case("GET /admin/search/?s=news&extended=1", NO_ONE, own=ACCOUNTS),
    Case(
        "GET /admin/autocomplete/?app_label=sites&model_name=role&field_name=site",
        OWNERS,
        own=BLOG_OWNERS,
    ),
    Case("GET /admin/autocomplete/?app_label=sites&model_name=role&field_name=account", OPERATOR),
    Case(
        "GET /admin/autocomplete/?app_label=comments&model_name=comment&field_name=page",
        STAFF,
        own=BLOG_STAFF,
    ),
    Case(
        "GET /admin/autocomplete/?app_label=live&model_name=livecomment&field_name=author", NO_ONE
    ),
    Case("GET /admin/r/{site_type}/{site}/", NO_ONE),
    Case("GET /admin/moderation/", STAFF, own=BLOG_STAFF),
    Case("GET /admin/comments/comment/{comment}/change/", NO_ONE),
    *(
        Case(f"GET /admin/{path}/", NO_ONE, own=ACCOUNTS)
        for path in ("jsi18n", "password_change", "password_change/done")
    ),
    Case("POST /admin/logout/", NO_ONE, own=EVERYONE),
    # The queue, people and the log.
    *(
        Case(f"GET {QUEUE}/{query}", STAFF, own=BLOG_STAFF)
        for query in (
            "",
            "?site={site}&tab=all&q=of",
            "?author={person}",
            "?place={video}",
            "cards/?tab=all&page=p9",
            "changes/?shown={held_key}@0&shown={held_live_key}@0",
        )
    ),
    *(
        Case(f"POST {QUEUE}/act/", STAFF, fields, own=BLOG_STAFF)
        for fields in (
            "act=approve&posts={held_key}&shown={held_key}",
            "act=ban&posts={held_live_key}&shown={held_live_key}&remove=all",
            "act=undo&entries={entry}",
        )
    ),
    *stock(PEOPLE, "{person}", STAFF, BLOG_STAFF),
    Case(f"GET {PEOPLE}/?site={{site}}&standing=banned", STAFF, own=BLOG_STAFF),
    Case(f"GET {PEOPLE}/?email__contains=mail", NO_ONE),
    Case(f"POST {PEOPLE}/{{person}}/change/", STAFF, "act=ban"),
    *(
        Case(f"POST {PEOPLE}/", STAFF, f"action={act}&{PICK}={{{who}}}", own=BLOG_STAFF)
        for act, who in {
            "ban": "person",
            "ban_for_a_day": "person",
            "unban": "banned",
            "trust": "person",
            "distrust": "banned",
        }.items()
    ),
    Case("POST /admin/moderation/logentry/undo/", STAFF, "entries={entry}", own=BLOG_STAFF),
    Case("GET /admin/moderation/logentry/?ban={entry}", NO_ONE, own=STAFF | BLOG_STAFF),
    Case("GET /admin/moderation/logentry/", STAFF, own=BLOG_STAFF),
    Case("GET /admin/moderation/logentry/?site={site}&q=held", STAFF, own=BLOG_STAFF),
    # Pages and videos.
    *stock("/admin/comments/page", "{page}", STAFF, BLOG_STAFF),
    Case(
        "POST /admin/comments/page/{page}/change/", STAFF, "closed=on&aliases=p9&site=blog.example"
    ),
    Case("POST /admin/comments/page/{page}/move/", OWNERS, "to=p10"),
    Case(
        "POST /admin/comments/page/{their_page}/move/",
        NO_ONE,
        "to=&merge_into={page}",
        own=BLOG_OWNERS | OPERATOR,
    ),
    *stock(VIDEOS, "{video}", STAFF, BLOG_STAFF, adders=STAFF | BLOG_STAFF, deleters=OWNERS),
    Case(f"POST {VIDEOS}/add/", STAFF, "site={site}&title=New", own=BLOG_STAFF),
    Case(f"POST {VIDEOS}/{{video}}/change/", STAFF, "title=New&media_offset=0&site=blog.example"),
    Case(f"POST {VIDEOS}/{{video}}/move/", STAFF, "end=1"),
    *(Case(f"GET {CONSOLE}/{call}", STAFF) for call in ("", "feed", "chart")),
    Case(f"POST {CONSOLE}/act", STAFF, "act=approve&posts={held_live_key}@0"),
    Case(f"POST {CONSOLE}/act", STAFF, "act=rules&raid=true"),
    *(
        Case(f"POST {VIDEOS}/{{their_video}}/console/act", NO_ONE, fields, BLOG_STAFF | OPERATOR)
        for fields in ("act=ban&posts={held_live_key}", "act=undo&entries={entry}")
    ),
    # An owner's pages.
    *stock("/admin/sites/site", "{site}", OWNERS, BLOG_OWNERS, adders=OPERATOR),
    *(Case(f"GET {SITE}/{page}/", OWNERS) for page in ("set-up", "team", "preview")),
    Case(f"POST {SITE}/change/", OWNERS, "{rules}&hold_all=on&name=blog.example"),
    Case(f"POST {SITE}/set-up/", OWNERS, "act=rotate"),
    Case(f"POST {SITE}/set-up/", OWNERS, "act=allow&origin=https://other.example"),
    Case(f"POST {SITE}/team/", OWNERS, "act=invite&email=new@example.org&kind=owner"),
    Case(f"POST {SITE}/team/", OWNERS, "act=dismiss&id={role}"),
    Case("POST /admin/sites/site/blog.example/team/", NO_ONE, "act=dismiss&id={role}"),
    Case(
        "POST /admin/sites/site/blog.example/team/",
        NO_ONE,
        "act=withdraw&id={invitation}",
        BLOG_OWNERS | OPERATOR,
    ),
    *stock(JOBS, "{job}", OWNERS, BLOG_OWNERS, adders=OWNERS | BLOG_OWNERS),
    Case(f"POST {JOBS}/add/", OWNERS, "site={site}&file=", own=BLOG_OWNERS),
    Case(f"POST {JOBS}/{{job}}/change/", OWNERS, "prefixes="),
    Case(f"POST {JOBS}/sites/{{site}}/export/", NO_ONE, own=OWNERS),
    Case(f"POST {JOBS}/sites/{{site}}/delete-site/", OWNERS, "name={site}"),
    Case("GET /admin/notifications/watch/", STAFF, own=ACCOUNTS),
    Case("POST /admin/notifications/watch/", STAFF, "site={site}&choice=digest"),
    # The operator's.
    *stock("/admin/sites/account", "{account}", OPERATOR, NO_ONE, adders=OPERATOR),
    Case(
        "POST /admin/sites/account/{account}/change/",
        OPERATOR,
        f"email=a@b.example&is_superuser=on&{ROLES}",
    ),
    Case("GET /admin/sites/account/{account}/password/", OPERATOR),
]

FEEDS = {
    "WEBSOCKET /comments/ws?site={site}&page=p9": "/comments",
    "WEBSOCKET /videos/{video}/ws": "/videos/{video}/comments",
    "GET /videos/{video}/comments/stream": "/videos/{video}/comments",
}


@pytest.fixture(scope="module")
def built_world(server):
    no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
    with httpx.Client(base_url=server, cookies=no_cookies, trust_env=False, timeout=30) as http:
        yield World(http)


@pytest.fixture
def world(built_world, settings):
    settings.MAIL_ENABLED = True
    built_world.reset()
    return built_world


@pytest.mark.parametrize("case", TABLE, ids=[case.request for case in TABLE])
def test_each_role_gets_only_its_due(world, case):
    assert set(world.roles) == EVERYONE
    for role in sorted(EVERYONE - case.allowed):
        assert not world.ask(case, role) or role in case.own, f"{role} was served"
    assert world.find_changes(world.news) == []

    world.reset()
    for role in sorted(case.allowed):
        is_served = world.ask(case, role)
        if case.request.startswith("GET"):
            assert is_served, f"{role} was refused"
        else:
            assert world.find_changes(world.news), f"{role} changed nothing"
            assert world.find_changes(world.blog) == []
            world.reset()


@pytest.mark.parametrize("feed", FEEDS)
def test_feeds_carry_only_what_their_own_site_publishes(world, server, feed):
    method, path = feed.format(**world.news.ids).split()
    with ExitStack() as stack:
        viewers = []
        for headers in (world.roles[role] for role in sorted(TOKENS | BLOG_TOKENS | {"nobody"})):
            viewer = Stream(server + path, headers) if method == "GET" else Socket(server + path)
            viewers.append(stack.enter_context(closing(viewer)))
            if headers and path.startswith("/videos") and method != "GET":
                viewer.send(token=headers["Authorization"].removeprefix("Bearer "))
        for site, text in [
            (world.blog, "public-of-blog"),
            (world.news, "held-of-news"),
            (world.news, "last"),
        ]:
            body = {"site": site.site.name, "page": "p9", "text": f"{text} word"}
            url = FEEDS[feed].format(**site.ids)
            world.http.post(url, json=body, headers=site.roles["reader"]).raise_for_status()

        for viewer in viewers:
            viewer.until(lambda v: "last word" in str(v.frames) or {"ended": True} in v.frames)
            assert not re.search("of-blog|held-of|mail-of", str(viewer.frames))
        assert sum("last word" in str(viewer.frames) for viewer in viewers) >= len(TOKENS)


def test_table_has_every_route_and_bulk_action(world):
    ids = world.ids
    requests = [line.format(**ids).split() for line in [*FEEDS, *(case.request for case in TABLE)]]
    covered = {
        route for method, url in requests for route in find_route(method, urlsplit(url).path)
    }
    assert list_routes() - covered == set()

    posted = {(case.request, str(case.body).partition("&")[0]) for case in TABLE}
    for model, page in admin.site._registry.items():
        request = f"POST /admin/{model._meta.app_label}/{model._meta.model_name}/"
        for action in page.actions or ():
            assert (request, f"action={getattr(action, '__name__', action)}") in posted
