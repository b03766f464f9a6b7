"""The people who comment on an account's sites. No page shows their e-mail or network address."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.html import format_html
from unfold.paginator import InfinitePaginator

from core.refusals import BadInput
from moderation.acts import ACTS, Target, Terms, perform
from moderation.acts.wording import describe_ban
from moderation.admin.base import Batch, SiteFilter, site_name
from moderation.cards import describe_histories
from moderation.forms import MAX_POSTS_PER_ACT, BanForm
from moderation.links import queue_url
from moderation.models import LogEntry, Person
from sites.admin.base import SiteScopedAdmin

ENTRIES_SHOWN = 20


class StandingFilter(admin.SimpleListFilter):
    title = parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("banned", "Banned"), ("trusted", "Trusted"), ("staff", "Staff")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Person]) -> QuerySet[Person]:
        standings = {
            "banned": Q(banned_until__gt=timezone.now()),
            "trusted": Q(trusted=True),
            "staff": ~Q(role=""),
        }
        return queryset.filter(standings.get(self.value() or "", Q()))


def _bulk(name: str, description: str, act: str, minutes: int | None = None) -> Callable[..., None]:
    @admin.action(description=description)
    def action(_: Any, request: HttpRequest, people: QuerySet[Person]) -> None:
        if len(chosen := people[: MAX_POSTS_PER_ACT + 1]) > MAX_POSTS_PER_ACT:
            raise BadInput("too_many", f"Choose at most {MAX_POSTS_PER_ACT} people at a time.")
        _perform(request, act, chosen, Terms(minutes=minutes))

    action.__name__ = name
    return action


def _perform(request: HttpRequest, act: str, people: Iterable[Person], terms: Terms) -> None:
    batch = Batch(request)
    for person in people:
        batch.run(perform, person.site_id, name=act, person=person, terms=terms)
    (messages.warning if batch.refusals else messages.success)(request, batch.describe())


class PersonAdmin(SiteScopedAdmin):
    list_display = ("__str__", site_name, "signs_in", "standing", "joined", "comments")
    list_filter = (StandingFilter, "provider", SiteFilter)
    list_disable_select_all = True
    search_fields = ("name",)
    search_help_text = "Search by name"
    ordering = ("-created",)
    sortable_by = ()
    paginator = InfinitePaginator
    show_facets = admin.ShowFacets.NEVER
    actions = (
        _bulk("ban_for_a_day", "Ban for a day", "ban", 24 * 60),
        _bulk("ban", "Ban for good", "ban"),
        _bulk("unban", "Unban", "unban"),
        _bulk("trust", "Trust", "trust"),
        _bulk("distrust", "Stop trusting", "distrust"),
    )

    @admin.display(description="Signs in as")
    def signs_in(self, person: Person) -> str:
        return person.get_provider_display()

    def standing(self, person: Person) -> str:
        if person.is_banned and (until := person.banned_until):
            return format_html('<span class="hb-bad">{}</span>', describe_ban(until))
        if person.trusted:
            return format_html('<span class="hb-good">{}</span>', "Trusted")
        return person.get_role_display() or ("New" if person.is_newcomer else "Regular")

    def joined(self, person: Person) -> date:
        return person.created.date()

    def comments(self, person: Person) -> str:
        return format_html('<a class="hb-link" href="{}">History</a>', queue_url(author=person.id))

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        """Acts in place of a form: nothing about a person can be edited."""
        if (person := self.get_object(request, object_id)) is None:
            raise Http404
        if request.method == "POST":
            act = ACTS.get(request.POST.get("act", ""))
            if act is None or act.target is not Target.PERSON:
                raise BadInput("invalid", "There is no such act.")
            terms = replace(BanForm(request.POST).get_terms(), shorten=person.is_banned)
            _perform(request, act.name, [person], terms)
            return redirect(request.path)
        entries = LogEntry.objects.filter(site_id=person.site_id, author=person)
        context = {
            **self.admin_site.each_context(request),
            "title": str(person),
            "opts": self.opts,
            "original": person,
            "standing": self.standing(person),
            "history": describe_histories([person.id])[person.id],
            "history_url": queue_url(author=person.id),
            "form": BanForm(),
            "entries": entries.without_swept().order_by("-id")[:ENTRIES_SHOWN],
        }
        return TemplateResponse(request, "moderation/person.html", context)
