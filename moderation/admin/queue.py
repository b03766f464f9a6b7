"""The queue: one page, and the two calls that its script makes."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import get_template
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_GET, require_POST

from core.refusals import BadInput, Forbidden
from moderation.acts import ACTS, Target, perform, undo
from moderation.admin.base import Batch
from moderation.cards import Card, make_cards, name_places
from moderation.forms import ActForm, CursorForm, SearchForm, read
from moderation.models import MAX_REASON_CHARACTERS, UNDO, LogEntry
from moderation.search import COUNTED_TABS, TABS, Search, show_count
from posting.kinds import within
from posting.posts import find_posts
from sites.admin.base import SiteScopedAdmin, get_scope
from sites.models import Commenter


class QueueAdmin(SiteScopedAdmin):
    def get_urls(self) -> list[URLPattern]:
        views = {
            "changelist": ("", require_GET(self.page)),
            "cards": ("cards/", require_GET(self.cards)),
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

    def act(self, request: HttpRequest) -> HttpResponse:
        form = self.get_form_for(request)
        search = form.get_search()
        asked = ActForm(request.POST)
        batch = Batch(request)
        _perform(batch, asked, search)
        keys = asked.cleaned_data["shown"]
        shown = find_posts(search.scope, keys).values()
        on_tab = search.find_on_tab(keys)
        cards = make_cards(list(shown))
        for card in cards:
            card.is_on_tab = card.key in on_tab
        is_undo = asked.cleaned_data["act"] == UNDO
        entries = [] if is_undo else [entry.id for entry in batch.entries]
        return _answer(form, search, cards, message=batch.describe(), entries=entries)


def _perform(batch: Batch, form: ActForm, search: Search) -> None:
    asked = read(form)
    if asked["act"] == UNDO:
        entries = within(LogEntry.objects.filter(id__in=asked["entries"]), search.scope)
        for entry in entries.order_by("-id"):
            batch.run(undo, entry.site_id, entry=entry)
        return
    if (act := ACTS.get(asked["act"])) is None:
        raise BadInput("invalid", "There is no such act.")
    cases = defaultdict(list)
    for post in find_posts(search.scope, asked["posts"]).values():
        cases[post.author_id if act.target is Target.PERSON else post.key].append(post)
    for chosen in cases.values():
        seen, terms = dict.fromkeys(chosen), form.get_terms()
        batch.run(perform, chosen[0].site_id, name=act.name, seen=seen, terms=terms)


def _answer(form: SearchForm, search: Search, cards: list[Card], **more: Any) -> JsonResponse:
    template = get_template("moderation/card.html")
    html = [template.render({"card": card, "form": form}) for card in cards]
    return JsonResponse({"cards": html, "counts": _count_tabs(search), **more})


def _count_tabs(search: Search) -> dict[str, str]:
    return {tab: show_count(search.count(tab)) for tab in COUNTED_TABS}
