"""Bringing the cards that a browser shows up to date."""

from collections.abc import Collection, Sequence

from django.db.models import Count, prefetch_related_objects

from moderation.acts.wording import Change, explain, explain_dismissals
from moderation.cards import Card, make_cards, make_stamp
from moderation.forms import Shown
from moderation.models import LogEntry
from moderation.reports import get_open_reports
from moderation.search import Search
from posting.kinds import KINDS, kind_of
from posting.models import Post
from posting.posts import find_posts


def refresh_cards(
    search: Search, shown: Sequence[Shown], own: Collection[LogEntry] = ()
) -> tuple[list[Card], list[str]]:
    """Fresh cards for those whose stamp is out of date, and the keys of those that are no more.

    `own` are the entries that this request wrote. Any other change is explained on its card.
    """
    found = find_posts(search.scope, [each.key for each in shown])
    stamps = _make_stamps(found.values())
    stale = [each for each in shown if each.key in found and each.stamp != stamps[found[each.key]]]
    missing = [each.key for each in shown if each.key not in found]
    if not stale:
        return [], missing

    posts = [found[each.key] for each in stale]
    on_tab = search.find_on_tab([post.key for post in posts])
    revised = [found[each.key] for each in stale if each.revision != found[each.key].revision]
    changes = explain_dismissals([p for p in posts if p.key not in on_tab]) | explain(revised)
    cards = make_cards(posts)
    for card, each in zip(cards, stale, strict=True):
        card.asked_key, card.is_on_tab = each.key, card.key in on_tab
        change = changes.get(card.key)
        card.is_own = bool(change and _is_among(change, own))
        card.change = None if card.is_own else change
    return cards, missing


def _make_stamps(posts: Collection[Post]) -> dict[Post, str]:
    for kind in KINDS.values():
        prefetch_related_objects([post for post in posts if kind_of(post) is kind], "author")
    reports = get_open_reports({post.site_id for post in posts})
    keys = reports.filter(post_key__in=[post.key for post in posts]).values_list("post_key")
    counts = dict(keys.annotate(Count("id")))
    return {post: make_stamp(post, counts.get(post.key, 0)) for post in posts}


def _is_among(change: Change, entries: Collection[LogEntry]) -> bool:
    """A ban's removals count as the ban's."""
    ids = {entry.pk for entry in entries}
    return change.entry is not None and not ids.isdisjoint({change.entry.pk, change.entry.cause_id})
