"""Reading the log: which acts still stand, and which have been overruled."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Q

from moderation.models import UNDO, AppendOnly, LogEntry


class Overrulers(NamedTuple):
    """The later acts that an undo yields to: on the same comment, and on the same person."""

    on_comment: Collection[str] = ()
    on_person: Collection[str] = ()


def select_entries(site_id: str) -> AppendOnly:
    return LogEntry.objects.filter(site_id=site_id)


def find_undos(entries: Collection[LogEntry]) -> dict[LogEntry, LogEntry]:
    """For each entry that has been taken back, alone or with its ban, the entry that did so."""
    acts = [entry for entry in entries if entry.act != UNDO]
    ids = {each for entry in acts for each in (entry.pk, entry.cause_id) if each}
    rows = LogEntry.objects.filter(site_id__in={entry.site_id for entry in acts}, act=UNDO)
    undos = {undo.cause_id: undo for undo in rows.filter(cause_id__in=ids)}
    return {e: undo for e in acts if (undo := undos.get(e.pk) or undos.get(e.cause_id))}


def find_overruling(entries: Collection[LogEntry], by: Overrulers) -> dict[LogEntry, LogEntry]:
    """For each of a site's entries that a later, standing act overrules, the last such act."""
    if not entries:
        return {}
    first = min(entries, key=lambda entry: entry.pk)
    on_comments = Q(act__in=by.on_comment, post_key__in={e.post_key for e in entries} - {""})
    on_people = Q(act__in=by.on_person, author_id__in={e.author_id for e in entries} - {None})
    later = list(select_entries(first.site_id).filter(on_comments | on_people, id__gt=first.pk))
    undone = find_undos(later)
    standing = sorted((entry for entry in later if entry not in undone), key=lambda e: e.pk)
    by_key = {entry.post_key: entry for entry in standing if entry.act in by.on_comment}
    by_author = {entry.author_id: entry for entry in standing if entry.act in by.on_person}
    return {
        entry: last
        for entry in entries
        for last in (by_author.get(entry.author_id), by_key.get(entry.post_key))
        if last and last.pk > entry.pk
    }


def find_latest(site_ids: Iterable[str], keys: Iterable[str]) -> dict[str, LogEntry]:
    """By key, the last entry that changed each comment's state."""
    rows = LogEntry.objects.filter(site_id__in=site_ids, post_key__in=keys, revision__isnull=False)
    return {entry.post_key: entry for entry in rows.order_by("id")}
