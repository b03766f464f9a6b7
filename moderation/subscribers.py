"""What moderation hears of: merges, and whatever the spam filter or the overview can learn from."""

from collections.abc import Sequence

from django.db import connection

from comments.ids import merged_id
from events.registry import in_transaction, in_worker
from events.schemas import Event, EventType
from moderation.learning import request_retraining
from moderation.models import LogEntry, Report
from moderation.tallies import count_comments
from posting.models import State, join_key, split_key

# In SQL, as the one edit that the log allows: an entry goes on naming the same comment.
_RENAME = """
    UPDATE {table} SET post_key = keys.new
    FROM unnest(%s::text[], %s::text[]) keys (old, new)
    WHERE site_id = %s AND post_key = keys.old
"""


def _is_lesson(event: Event) -> bool:
    """Any approval gives the filter a good example; a plain removal says nothing about spam."""
    if event.type != EventType.ACT_LOGGED:
        return event.type == EventType.SITE_IMPORTED
    is_telling = event.data["act"] in {"approve", "restore", "spam", "undo"}
    return is_telling or State.SPAM in event.data["was"]


@in_transaction("merged keys", lambda event: event.type == EventType.PAGE_MERGED)
def follow_merge(event: Event) -> None:
    target, offset = event.data["into"], event.data["offset"]
    ours = {"site_id": event.site_id, "post_key__startswith": join_key(event.place_id, "")}
    for model in (Report, LogEntry):
        old = list(set(model._default_manager.filter(**ours).values_list("post_key", flat=True)))
        new = [join_key(target, merged_id(split_key(key)[1], target, offset)) for key in old]
        with connection.cursor() as cursor:
            cursor.execute(_RENAME.format(table=model._meta.db_table), [old, new, event.site_id])


@in_worker("training", _is_lesson)
def train_filter(events: Sequence[Event]) -> None:
    request_retraining(events[0].site_id)


@in_worker("statistics", lambda event: event.type == EventType.SITE_IMPORTED)
def count_imported_days(events: Sequence[Event]) -> None:
    count_comments([events[0].site_id])
