"""Spam scoring: fixed signs for every site, and a filter that each site trains for itself."""

from collections.abc import Iterable
from threading import Lock

import msgspec
from cachetools import LRUCache, cached
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from core.caches import register_cache
from posting.models import SpamFilter
from posting.spam.learner import MAX_EXAMPLES_PER_CLASS, Filter, Judgement, assess, train
from sites.models import Site

__all__ = ["MAX_EXAMPLES_PER_CLASS", "Judgement", "judge", "learn"]

CACHED_FILTERS = 256  # of 128 KB each

_filters: LRUCache[object, Filter | None] = LRUCache(CACHED_FILTERS)
register_cache(_filters)


def judge(site: Site, text: str) -> Judgement:
    """Score a text from 0 to 1. Queries only when the site's filter is not yet in memory."""
    return assess(text, _load(site.pk, site.filter_version) if site.filter_version else None)


def learn(site_id: str, examples: Iterable[tuple[str, bool]]) -> bool:
    """Replace the site's filter with one trained on (text, is spam) pairs, newest first.

    Return whether the site now has a filter: too few examples, or unclear ones, leave it none.
    """
    trained = train(examples)
    with transaction.atomic():
        # Versions only rise, so that no process can mistake a cached filter for this one.
        if not Site.objects.filter(pk=site_id).update(filter_version=F("filter_version") + 1):
            return False
        if trained is None:
            SpamFilter.objects.filter(site_id=site_id).delete()
            return False
        SpamFilter.objects.update_or_create(
            site_id=site_id,
            defaults={"weights": msgspec.msgpack.encode(trained), "trained": timezone.now()},
        )
    return True


@cached(_filters, lock=Lock())
def _load(site_id: str, version: int) -> Filter | None:
    stored = SpamFilter.objects.filter(site_id=site_id).first()
    return msgspec.msgpack.decode(stored.weights, type=Filter) if stored else None
