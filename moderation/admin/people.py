"""The people who comment on an account's sites. No page shows their e-mail or network address."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.html import format_html
from unfold.paginator import InfinitePaginator

from core.refusals import BadInput, Conflict
from moderation.acts import ACTS, Act, Standing, Target, Terms
from moderation.acts.wording import describe_ban
from moderation.admin.base import SiteFilter, announce, site_name
from moderation.batches import Batch
from moderation.cards import describe_histories
from moderation.forms import BAN_EFFECT, MAX_POSTS_PER_ACT, BanForm
from moderation.links import queue_url
from moderation.models import LogEntry, Person
from sites.admin.base import SiteScopedAdmin, get_scope

ENTRIES_SHOWN = 20
PERSON_ACTS = {name: act for name, act in ACTS.items() if act.target is Target.PERSON}
BAN, UNBAN = ACTS["ban"], ACTS["unban"]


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


def _bulk(act: Act, length: str = "", minutes: int | None = None) -> Callable[..., None]:
    @admin.action(description=f"{act.label} {length}".strip())
    def action(_: Any, request: HttpRequest, people: QuerySet[Person]) -> None:
        if len(chosen := people[: MAX_POSTS_PER_ACT + 1]) > MAX_POSTS_PER_ACT:
            raise BadInput("too_many", f"Choose at most {MAX_POSTS_PER_ACT} people at a time.")
        batch = Batch(request, get_scope(request))
        for person in chosen:
            batch.act_on_person(act, person, Terms(minutes=minutes))
        announce(batch)

    action.__name__ = "_".join([act.name, *length.split()]) if minutes else act.name
    return action


def _act_from_page(request: HttpRequest, person: Person) -> None:
    """Only a ban that the page showed can be shortened or lifted."""
    if (act := PERSON_ACTS.get(request.POST.get("act", ""))) is None:
        raise BadInput("invalid", "There is no such act.")
    is_ban_seen = request.POST.get("seen_ban", "") == _stamp_ban(person)
    terms = replace(BanForm(request.POST).get_terms(), shorten=person.is_banned and is_ban_seen)
    batch = Batch(request, get_scope(request))
    if act is UNBAN and person.is_banned and not is_ban_seen:
        detail = f"The ban on {person} has changed since you opened the page, so it stands."
        batch.refusals.append(Conflict("changed", detail))
    else:
        batch.act_on_person(act, person, terms)
    announce(batch)


def _stamp_ban(person: Person) -> str:
    return person.banned_until.isoformat() if person.is_banned and person.banned_until else ""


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
        _bulk(BAN, "for a day", minutes=24 * 60),
        *(_bulk(act, "for good" if act is BAN else "") for act in PERSON_ACTS.values()),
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
            _act_from_page(request, person)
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
            "ban": BAN,
            "ban_effect": BAN_EFFECT,
            "seen_ban": _stamp_ban(person),
            # The ban's button is always there: it changes a ban too, and an owner can ban staff.
            "acts": [
                act
                for act in PERSON_ACTS.values()
                if act is not BAN and act.is_offered(Standing(author=person))
            ],
            "entries": entries.without_swept()
            .prefetch_related("cause")
            .order_by("-id")[:ENTRIES_SHOWN],
        }
        return TemplateResponse(request, "moderation/person.html", context)
