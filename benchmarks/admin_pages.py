"""The admin's pages, found from its own URL patterns, and accounts to open them with."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.db.models import Count
from django.test import Client
from django.urls import NoReverseMatch, get_resolver, reverse

from benchmarks.admin_data import BIGGEST
from comments.models import Comment
from live.models import Video
from moderation.links import person_url, queue_url
from moderation.search import TABS
from sites.models import Account, Role

COMMON, ABSENT = "lanad", "nowhere"
FILTERS = {
    "moderation_person": ["standing=banned", "standing=trusted", "provider__exact=guest"],
    "moderation_logentry": ["act__exact=ban", "p=100"],
}


def sign_in(kind: str) -> dict[str, str]:
    """The cookies of the operator, or of an owner or moderator of the biggest site."""
    email = f"{kind}@staff.example"
    account, _ = Account.objects.get_or_create(email=email, is_superuser=kind == "operator")
    if kind != "operator":
        Role.objects.get_or_create(site_id=BIGGEST, account=account, kind=kind)
    client = Client()
    client.force_login(account)
    return {settings.SESSION_COOKIE_NAME: client.cookies[settings.SESSION_COOKIE_NAME].value}


def list_pages() -> list[str]:
    return list(dict.fromkeys([*_model_pages(), *_queue_pages(), *_other_pages()]))


def _model_pages() -> Iterator[str]:
    """Each list, searched and filtered, and each view of one row of the biggest site."""
    names = [
        name
        for name in get_resolver().namespace_dict["admin"][1].reverse_dict
        if isinstance(name, str)
    ]
    for model in filter(admin.site.is_registered, apps.get_models()):
        label = f"{model._meta.app_label}_{model._meta.model_name}"
        url = reverse(f"admin:{label}_changelist")
        yield url
        queries = [f"q={COMMON}", f"q={ABSENT}", *FILTERS.get(label, [])]
        yield from (f"{url}?{query}" for query in queries)
        rows: Any = model._default_manager.all()
        if column := getattr(admin.site.get_model_admin(model), "site_column", None):
            rows = rows.filter(**{column: BIGGEST})
        keys = list(rows.values_list("pk", flat=True)[:1])
        for name in (name for name in names if name.startswith(label)):
            for arguments in ([], keys):
                with suppress(NoReverseMatch):
                    yield reverse(f"admin:{name}", args=arguments)


def _queue_pages() -> Iterator[str]:
    for tab in TABS:
        yield queue_url(tab=tab)
    for field in ("q", "by", "page"):
        yield from (queue_url(tab="all", **{field: word}) for word in (COMMON, ABSENT))
    comments = Comment.objects.filter(site_id=BIGGEST)
    keenest = comments.values_list("author_id").annotate(n=Count("id")).latest("n")[0]
    yield from (queue_url(author=keenest), person_url(keenest))
    yield queue_url(tab="all", place=comments.latest("created").page_id)
    yield queue_url(tab="all", place=Video.objects.filter(site_id=BIGGEST).latest("created").id)
    yield from (queue_url(tab="all", site=site) for site in (BIGGEST, "site1.example"))


def _other_pages() -> Iterator[str]:
    yield from (reverse("admin:index"), reverse("admin:index", query={"site": BIGGEST}))
    video = Video.objects.filter(site_id=BIGGEST).latest("created")
    for name in ("console", "console_feed", "console_chart"):
        yield reverse(name, args=[video.id])
    for name in ("transfer_export", "transfer_delete_site"):
        yield reverse(f"admin:{name}", args=[BIGGEST])
    field = {"app_label": "sites", "model_name": "role", "field_name": "site"}
    yield reverse("admin:autocomplete", query={**field, "term": "site4"})
