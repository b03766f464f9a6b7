"""The lines of Hubbub's own export. Writing, checking and restoring all follow this list."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db import models
from django.db.models import Q, QuerySet

from comments.models import Comment, Page, Vote
from live.models import Follow, LiveComment, Moment, Video
from moderation.models import LogEntry, Report
from posting.authors import PROFILE_COLUMNS, STORED_PROFILE
from sites.models import Commenter, Rules, Site

VERSION = 1


@dataclass(frozen=True)
class Table:
    kind: str
    model: type[models.Model]
    names: str
    """The model's fields that a line holds. A link holds the id of another line."""
    order: str = "id"
    site_column: str = "site_id"
    condition: Q = field(default_factory=Q)

    @property
    def fields(self) -> "list[models.Field[Any, Any]]":
        by_name = {each.name: each for each in self.model._meta.concrete_fields}
        return [by_name[name] for name in self.names.split()]

    @property
    def links(self) -> Iterator[tuple[str, str, bool]]:
        """The name of each link, the kind of line it leads to, and whether it may be null."""
        for each in self.fields:
            if each.related_model:
                kind = next(table.kind for table in TABLES if table.model is each.related_model)
                yield each.name, kind, each.null

    def select(self, site_id: str) -> QuerySet[Any]:
        rows = self.model._default_manager.filter(self.condition, **{self.site_column: site_id})
        # By column: to order by a link, Django would join its table.
        columns = {each.name: each.attname for each in self.model._meta.concrete_fields}
        return rows.order_by(*(columns[name] for name in self.order.split()))


_POST = f"author {' '.join(PROFILE_COLUMNS)} created state reason text"
_RULES = " ".join(each.name for each in Rules._meta.fields)

SITE = Table("site", Site, f"name title origins {_RULES}", "name", "name")
COMMENTER = Table(
    "commenter",
    Commenter,
    f"id provider subject {' '.join(STORED_PROFILE)} email friends trusted is_newcomer"
    " banned_until created",
)
PAGE = Table("page", Page, "id url title closed created", condition=Q(merged_into=None))
MERGED_PAGE = Table(
    "merged_page",
    Page,
    "id merged_into merge_offset last_number",
    condition=Q(merged_into__isnull=False),
)
COMMENT = Table("comment", Comment, f"id page parent {_POST} html score edited pinned source_id")
VOTE = Table("vote", Vote, "comment voter value created", "comment voter", "page__site_id")
VIDEO = Table(
    "video",
    Video,
    "id title state starts_at started_at ended_at media_url media_offset slow_seconds"
    " members_only raid hearts pinned created",
)
LIVE_COMMENT = Table("live_comment", LiveComment, f"id video {_POST} rating", "video id")
MOMENT = Table(
    "moment", Moment, "video second viewers comments hearts", "video second", "video__site_id"
)
FOLLOW = Table("follow", Follow, "follower followed", "follower followed")
REPORT = Table(
    "report",
    Report,
    "post_key reporter reason created",
    "post_key reporter",
    condition=Q(settled_by=None),
)
LOG_ENTRY = Table(
    "log_entry", LogEntry, "created moderator moderator_name act author post_key reason until swept"
)

AFTER_COMMENTS = (MERGED_PAGE, VIDEO, LIVE_COMMENT, MOMENT, FOLLOW, REPORT, LOG_ENTRY)
TABLES = (SITE, COMMENTER, PAGE, COMMENT, VOTE, *AFTER_COMMENTS)
