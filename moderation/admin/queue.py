"""The queue: one page, and the calls that its script makes."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import get_template
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_GET, require_POST

from core.refusals import Forbidden
from moderation.admin.changes import refresh_cards
from moderation.batches import Batch
from moderation.cards import CARD_ACTS, Card, make_cards, name_places
from moderation.forms import BAN_EFFECT, ActForm, CursorForm, SearchForm, ShownForm, read
from moderation.models import MAX_REASON_CHARACTERS
from moderation.search import COUNTED_TABS, TABS, Search, show_count
from posting.kinds import within
from sites.admin.base import SiteScopedAdmin, get_scope
from sites.models import Commenter


class QueueAdmin(SiteScopedAdmin):
    def get_urls(self) -> list[URLPattern]:
        views = {
            "changelist": ("", require_GET(self.page)),
            "cards": ("cards/", require_GET(self.cards)),
            "changes": ("changes/", require_GET(self.changes)),
            "act": ("act/", require_POST(self.act)),
        }
        return [
            path(route, self.admin_site.admin_view(view), name=f"moderation_queue_{name}")
            for name, (route, view) in views.items()
        ]

    def get_form_for(self, request: HttpRequest) -> SearchForm:
        if not self.has_view_permission(request):
            raise Forbidden("not_moderator", "You do not moderate any site yet.")
        return SearchForm(request.GET, get_scope(request))

    def page(self, request: HttpRequest) -> HttpResponse:
        form = self.get_form_for(request)
        search = form.get_search()
        found, older = search.find()
        counts = _count_tabs(search)
        authors = Commenter.objects.filter(id=search.author)
        context = {
            **self.admin_site.each_context(request),
            "title": "Queue",
            "opts": self.opts,
            "form": form,
            "search": search,
            "ban_form": [ActForm()[name] for name in ("minutes", "remove", "reason")],
            "ban_effect": BAN_EFFECT,
            "acts": CARD_ACTS,
            "max_reason": MAX_REASON_CHARACTERS,
            "tabs": [(name, tab.title, counts.get(name)) for name, tab in TABS.items()],
            "author": search.author and within(authors, search.scope).first(),
            "place": name_places(search.scope, [search.place] if search.place else []).get(
                search.place, ""
            ),
            "cards": make_cards(found),
            "older": older or "",
        }
        return TemplateResponse(request, "moderation/queue.html", context)

    def cards(self, request: HttpRequest) -> HttpResponse:
        form = self.get_form_for(request)
        search = form.get_search()
        found, older = search.find(read(CursorForm(request.GET))["before"])
        return _answer(form, search, make_cards(found), older=str(older or ""))

    def changes(self, request: HttpRequest) -> HttpResponse:
        """Polled. While nothing changes it only looks the shown comments up, and counts nothing."""
        form = self.get_form_for(request)
        search = form.get_search()
        cards, missing = refresh_cards(search, read(ShownForm(request.GET))["shown"])
        if not (cards or missing):
            return JsonResponse({"cards": []})
        return _answer(form, search, cards, missing=missing)

    def act(self, request: HttpRequest) -> HttpResponse:
        form = self.get_form_for(request)
        search = form.get_search()
        shown = read(ShownForm(request.POST))["shown"]
        batch = Batch(request, search.scope)
        batch.submit(ActForm(request.POST))
        cards, missing = refresh_cards(search, shown, own=batch.entries)
        return _answer(form, search, cards, missing=missing, **batch.report())


def _answer(form: SearchForm, search: Search, cards: list[Card], **more: Any) -> JsonResponse:
    template = get_template("moderation/card.html")
    html = [template.render({"card": card, "form": form}) for card in cards]
    return JsonResponse({"cards": html, "counts": _count_tabs(search), **more})


def _count_tabs(search: Search) -> dict[str, str]:
    return {tab: show_count(search.count(tab)) for tab in COUNTED_TABS}
