"""The queue: one page, and the two calls that its script makes."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import get_template
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_GET, require_POST

from comments.models import Comment, Page
from core.refusals import BadInput, Forbidden
from live.models import Video
from moderation import actions, posts
from moderation.admin.base import ACTS_ON_PEOPLE, ACTS_ON_POSTS, Batch
from moderation.cards import Card, make_cards, name_places
from moderation.forms import ActForm, CursorForm, SearchForm, read
from moderation.models import MAX_REASON_CHARACTERS, LogEntry
from moderation.search import COUNTED_TABS, TABS, Search, show_count
from sites.admin.base import SiteScopedAdmin, get_scope
from sites.models import Commenter, State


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
            "author": search.author and posts.within(authors, search.scope).first(),
            "place": search.place and _name_place(search),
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
        shown = posts.find_posts(search.scope, keys).values()
        on_tab = search.find_on_tab(keys)
        cards = make_cards(list(shown))
        for card in cards:
            card.is_on_tab = card.key in on_tab
        is_undo = asked.cleaned_data["act"] == "undo"
        entries = [] if is_undo else [entry.id for entry in batch.entries]
        return _answer(form, search, cards, message=batch.describe(), entries=entries)


def _perform(batch: Batch, form: ActForm, search: Search) -> None:
    asked = read(form)
    act, reason = asked["act"], asked["reason"]
    chosen = list(posts.find_posts(search.scope, asked["posts"]).values())
    if act in ACTS_ON_POSTS:
        for post in chosen:
            batch.run(ACTS_ON_POSTS[act], post.site_id, post=post, reason=reason)
    elif act in ACTS_ON_PEOPLE:
        _act_on_authors(batch, form, chosen)
    elif act == "undo":
        entries = posts.within(LogEntry.objects.filter(id__in=asked["entries"]), search.scope)
        for entry in entries.order_by("-id"):
            batch.run(actions.undo, entry.site_id, entry=entry)
    else:
        raise BadInput("invalid", "There is no such act.")


def _act_on_authors(batch: Batch, form: ActForm, chosen: list[posts.AnyPost]) -> None:
    act, reason = form.cleaned_data["act"], form.cleaned_data["reason"]
    by_author = defaultdict(list)
    for post in chosen:
        by_author[post.author_id].append(post)
    for author in Commenter.objects.filter(id__in=by_author):
        theirs = by_author[author.id]
        terms = {**form.get_terms(), "post": theirs[0]} if act == "ban" else {"reason": reason}
        is_allowed = batch.run(ACTS_ON_PEOPLE[act], author.site_id, author=author, **terms)
        if is_allowed and act == "ban" and form.cleaned_data["remove"] == "chosen":
            for post in theirs:
                if post.state != State.SPAM:
                    batch.run(actions.remove, post.site_id, post=post, reason=reason)


def _answer(form: SearchForm, search: Search, cards: list[Card], **more: Any) -> JsonResponse:
    template = get_template("moderation/card.html")
    html = [template.render({"card": card, "form": form}) for card in cards]
    return JsonResponse({"cards": html, "counts": _count_tabs(search), **more})


def _count_tabs(search: Search) -> dict[str, str]:
    return {tab: show_count(search.count(tab)) for tab in COUNTED_TABS}


def _name_place(search: Search) -> str:
    model = Page if posts.model_at(search.place) is Comment else Video
    places = posts.within(model.objects.filter(id=search.place), search.scope)
    return name_places(list(places)).get(search.place, "")
