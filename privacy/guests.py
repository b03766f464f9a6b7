"""Forgetting guests who never took part. With no token, a guest cannot come back."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db.models import Count, ForeignObjectRel, Model, QuerySet
from django.utils import timezone

from sites.locks import SiteBusy, lock_site
from sites.models import Commenter, Provider, Site, Token

BATCH_SIZE = 1000
GRACE = timedelta(days=1)
# More new guests than this from one address are a script, or a crowd that has gone home.
MAX_IDLE_GUESTS_PER_ADDRESS = 1000


def prune_guests() -> None:
    for site_id in Site.objects.values_list("name", flat=True):
        # An import brings people in before their comments, so a busy site waits for the next run.
        with suppress(SiteBusy):
            # In this order, a request that a revoked token began has until the next run to end.
            _delete_idle_guests(site_id)
            _revoke_mass_tokens(site_id)


def _delete_idle_guests(site_id: str) -> None:
    for batch in _in_batches(_get_new_guests(site_id)):
        if tokenless := _drop_referenced(site_id, batch, Token, "commenter"):
            with lock_site(site_id):
                idle = _keep_idle(site_id, tokenless)
                _get_new_guests(site_id).filter(id__in=idle).delete()


def _revoke_mass_tokens(site_id: str) -> None:
    guests = _get_new_guests(site_id).exclude(address_hash="")
    addresses = guests.values("address_hash").annotate(count=Count("id"))
    crowded = addresses.filter(count__gt=MAX_IDLE_GUESTS_PER_ADDRESS)
    hashes = list(crowded.values_list("address_hash", flat=True))
    for batch in _in_batches(guests.filter(address_hash__in=hashes)):
        Token.objects.filter(site_id=site_id, commenter__in=_keep_idle(site_id, batch)).delete()


def _get_new_guests(site_id: str) -> QuerySet[Commenter]:
    """A newcomer may still have written a comment that was held: `_keep_idle` finds those."""
    return Commenter.objects.filter(
        site_id=site_id,
        provider=Provider.GUEST,
        is_newcomer=True,
        trusted=False,
        created__lt=timezone.now() - GRACE,
    ).exclude(banned_until__gt=timezone.now())


def _in_batches(guests: QuerySet[Commenter]) -> Iterator[list[str]]:
    """Their ids, in the order of the index on site, provider and subject."""
    rows, after = guests.order_by("subject").values_list("id", "subject"), ""
    while batch := list(rows.filter(subject__gt=after)[:BATCH_SIZE]):
        yield [guest_id for guest_id, _ in batch]
        after = batch[-1][1]


def _keep_idle(site_id: str, ids: Sequence[str]) -> Sequence[str]:
    """Those whom nothing but a token refers to: no comment, vote, report, follow or act.

    Each table is asked by itself, because no query may join across splits.
    """
    for link in Commenter._meta.get_fields(include_hidden=True):
        if isinstance(link, ForeignObjectRel) and link.related_model is not Token:
            ids = _drop_referenced(site_id, ids, link.field.model, link.field.name)
    return ids


def _drop_referenced(site_id: str, ids: Sequence[str], model: type[Model], field: str) -> list[str]:
    lookups: dict[str, Any] = {f"{field}__in": ids}
    if hasattr(model, "site_id"):
        lookups["site_id"] = site_id
    rows = model._base_manager.filter(**lookups).order_by()
    referenced = set(rows.values_list(field, flat=True).distinct())
    return [each for each in ids if each not in referenced]
