"""Telling open widgets and the screen caches about a change, once it is committed."""

from functools import partial

import msgspec
from django.db import transaction

from comments.screens.cache import INVALIDATION_GROUP, screens
from realtime.publish import publish_on_commit


def thread_group(page_id: str) -> str:
    return f"thread.{page_id}"


def tell_readers(page_id: str, **frame: object) -> None:
    publish_on_commit(thread_group(page_id), msgspec.to_builtins(frame))


def invalidate_here(page_id: str) -> None:
    """For a change that other processes may show late, such as a new comment or a vote.

    Each write then costs a rebuild in one process, not in all of them.
    """
    transaction.on_commit(partial(screens.invalidate, [page_id]))


def invalidate(*page_ids: str) -> None:
    """For a change that every process has to show at once, such as a removal."""
    transaction.on_commit(partial(screens.invalidate, page_ids))
    publish_on_commit(INVALIDATION_GROUP, {"pages": list(page_ids)})
