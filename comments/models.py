"""Pages, their keys, comments and votes."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.db import models
from django.db.models import F, Q
from django.db.models.expressions import Combinable
from django.db.models.functions import Left, Right
from django.utils import timezone
from treebeard.mp_tree import MP_Node

from comments.ids import COMMENT_ID_LENGTH, PAGE_ID_LENGTH
from core.db.sharding import IdField, SplitKey, UnconstrainedForeignKey
from core.db.sql import insert
from core.internals.treebeard import AppendOnlyTreeManager, make_child_path
from posting.models import Post, State, join_key
from sites.models import Commenter, Site

MAX_DEPTH = 12_000
MAX_COMMENTS_PER_PAGE = 1_000_000
MAX_TITLE_LENGTH = 300
STEP_LENGTH = 4
ROOT_PATH = "0001"
# A btree entry holds 2,704 bytes, so only the start of a path is indexed.
INDEXED_PATH_LENGTH = 512

_scope: "ContextVar[models.QuerySet[Comment] | None]" = ContextVar("page_scope", default=None)


class Page(models.Model):
    """One thread. Every write to it, or to a comment or vote on it, holds this row's lock."""

    split_by: ClassVar[str] = "id"

    id: IdField[str, str] = IdField(primary_key=True, max_length=PAGE_ID_LENGTH)
    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="pages")
    url = models.TextField("URL", blank=True, help_text="Where links to its comments lead.")
    title = models.CharField(max_length=MAX_TITLE_LENGTH, blank=True)
    closed = models.BooleanField(default=False, help_text="A closed page takes no new comments.")
    created = models.DateTimeField(default=timezone.now)
    count = models.PositiveIntegerField("comments", default=0)
    last_number = models.PositiveIntegerField(default=0)
    # Rises with every change that a reader could see.
    version = models.BigIntegerField(default=0)
    # A merged page stays behind, empty, so that its comments' old ids still resolve.
    merged_into: "UnconstrainedForeignKey[Page | None, Page | None]" = UnconstrainedForeignKey(
        "self", null=True, blank=True, related_name="+"
    )
    merge_offset = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["site", "-created"], name="page_by_site"),
            models.Index(fields=["-created"], name="page_by_time"),
        ]

    def __str__(self) -> str:
        return self.title or self.url or self.id


def is_closed(by_hand: bool, created: datetime, close_after_days: int) -> bool:
    """Whether a page is closed, by hand or by its site's rule."""
    return by_hand or timedelta() < timedelta(days=close_after_days) < timezone.now() - created


class PageKey(models.Model):
    """A name by which a site asks for a page. A page has one or more."""

    split_by: ClassVar[str] = "site_id"

    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(
        Site, related_name="page_keys"
    )
    key = models.TextField(db_collation="C")
    page: UnconstrainedForeignKey[Page, Page] = UnconstrainedForeignKey(Page, related_name="keys")

    class Meta:
        constraints = [
            SplitKey("site", name="pagekey_split"),
            models.UniqueConstraint(fields=["site", "key"], name="pagekey_unique"),
        ]
        indexes = [models.Index(fields=["page"], name="pagekey_by_page")]

    def __str__(self) -> str:
        return self.key


@contextmanager
def page_scope(page_id: str) -> Iterator[None]:
    """Let treebeard see one page. It finds nodes by path alone, and paths repeat on every page."""
    rows = models.QuerySet["Comment"](Comment).filter(page_id=page_id)
    token = _scope.set(rows.only("path", "depth", "numchild"))
    try:
        yield
    finally:
        _scope.reset(token)


class CommentManager(AppendOnlyTreeManager, models.Manager["Comment"]):
    """A plain manager without the hidden roots; inside `page_scope`, that page's whole tree.

    The queryset is Django's own: treebeard's deletes by path, and so across pages.
    """

    def get_queryset(self) -> models.QuerySet["Comment"]:
        if (tree := _scope.get()) is not None:
            return tree.all()
        return models.QuerySet["Comment"](self.model, using=self._db).filter(parent__isnull=False)

    def check_scope(self) -> None:
        if _scope.get() is None:
            raise RuntimeError("Tree methods work only inside page_scope().")


def _replies_index(name: str, *first: Combinable) -> models.Index:
    """The columns are those of the order in comments.screens.sorts."""
    columns = F("page"), F("parent"), *first, F("created"), F("id")
    return models.Index(*columns, condition=Q(shown=True), name=name)


class Comment(Post, MP_Node):  # type: ignore[misc]
    """`depth` is treebeard's, which counts the hidden root: a top-level comment has 2."""

    split_by: ClassVar[str] = "page_id"
    steplen = STEP_LENGTH

    id: IdField[str, str] = IdField(primary_key=True, max_length=COMMENT_ID_LENGTH)
    page: UnconstrainedForeignKey[Page, Page] = UnconstrainedForeignKey(
        Page, related_name="comments"
    )
    parent: "UnconstrainedForeignKey[Comment | None, Comment | None]" = UnconstrainedForeignKey(
        "self", null=True, related_name="+"
    )
    path = models.TextField(db_collation="C", max_length=(MAX_DEPTH + 1) * STEP_LENGTH)
    depth = models.PositiveIntegerField()
    numchild = models.PositiveIntegerField(default=0)
    # The direct replies that are shown, where `numchild` counts all. Not kept for a root.
    replies = models.PositiveIntegerField(default=0)
    shown = models.GeneratedField(
        expression=Q(state=State.VISIBLE) | Q(replies__gt=0),
        output_field=models.BooleanField(),
        db_persist=True,
    )
    html = models.TextField(blank=True)
    score = models.IntegerField(default=0)
    edited = models.BooleanField(default=False)
    pinned = models.BooleanField(default=False)
    # What its author's browser called a page with no comments. It counts once this is published.
    page_url = models.TextField(blank=True, default="", db_default="")
    page_title = models.TextField(blank=True, default="", db_default="")
    # The comment's id in the product that it was imported from.
    source_id = models.TextField(blank=True)

    objects: ClassVar[CommentManager] = CommentManager()

    class Meta:
        constraints = [
            SplitKey("page", name="comment_split"),
            models.UniqueConstraint(
                "page", "parent", Right("path", STEP_LENGTH), name="comment_unique_step"
            ),
            models.UniqueConstraint(
                fields=["request_key", "page"],
                condition=Q(request_key__isnull=False),
                name="comment_unique_request",
            ),
        ]
        indexes = [
            # Screens: the levels under a comment, then one parent's replies in each order.
            models.Index(
                "page",
                "depth",
                Left("path", INDEXED_PATH_LENGTH),
                condition=Q(shown=True),
                name="comment_levels",
            ),
            _replies_index("comment_top", ~F("pinned"), -F("score")),
            _replies_index("comment_old", ~F("pinned")),
            _replies_index("comment_new", F("pinned")),
            # A reader's own comments on a page, and the held ones there.
            models.Index(fields=["page", "author", "-created"], name="comment_own"),
            models.Index(
                fields=["page", "-created"], condition=Q(state=State.HELD), name="comment_held"
            ),
            # Moderation.
            models.Index(fields=["-created"], name="comment_by_time"),
            models.Index(fields=["site", "-created"], name="comment_by_site"),
            models.Index(fields=["author", "-created"], name="comment_by_author"),
            models.Index(
                fields=["state", "-created"],
                condition=~Q(state=State.VISIBLE),
                name="comment_hidden",
            ),
            models.Index(
                fields=["site", "state", "-created"],
                condition=~Q(state=State.VISIBLE),
                name="comment_hidden_by_site",
            ),
        ]

    def __str__(self) -> str:
        return f"Comment {self.id}"

    def save(self, **options: Any) -> None:
        """A new comment already has its id, so Django would try an UPDATE first, on every shard."""
        if self._state.adding:
            insert([self])
        else:
            super().save(**options)

    @property
    def parent_key(self) -> str:
        return join_key(self.page_id, self.parent_id or "")

    @property
    def permalink(self) -> str:
        """The comment on its site's page, or "" if the page's URL is not known."""
        return f"{self.page.url}#hubbub-{self.id}" if self.page.url else ""


def child_path(parent_path: str, step: int) -> str:
    return make_child_path(Comment, parent_path, step)


class Vote(models.Model):
    split_by: ClassVar[str] = "page_id"

    page: UnconstrainedForeignKey[Page, Page] = UnconstrainedForeignKey(Page, related_name="+")
    comment: UnconstrainedForeignKey[Comment, Comment] = UnconstrainedForeignKey(
        Comment, related_name="votes"
    )
    voter: UnconstrainedForeignKey[Commenter, Commenter] = UnconstrainedForeignKey(
        Commenter, related_name="+"
    )
    value = models.SmallIntegerField()
    # Set for a guest, who could otherwise vote again under a new name.
    address_hash = models.CharField(max_length=32, blank=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            SplitKey("page", name="vote_split"),
            models.UniqueConstraint(fields=["page", "voter", "comment"], name="vote_per_person"),
            models.UniqueConstraint(
                fields=["comment", "address_hash", "page"],
                condition=~Q(address_hash=""),
                name="vote_per_address",
            ),
        ]
        indexes = [
            models.Index(fields=["voter"], name="vote_by_voter"),
            models.Index(fields=["created"], condition=~Q(address_hash=""), name="vote_of_guest"),
        ]

    def __str__(self) -> str:
        return f"{self.value:+} on {self.comment_id}"
