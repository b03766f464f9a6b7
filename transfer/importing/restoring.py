"""Restoring what only Hubbub's own export holds.

The file's ids are never trusted. A row keeps its id, and with it its links and snippets, only if
no other site has that id; and a link leads only to a row that the file itself brought.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from itertools import chain
from typing import Any

from django.db import transaction
from django.utils.crypto import salted_hmac

from comments.ids import COMMENT_ID_LENGTH, PAGE_ID_LENGTH, merged_id, split_id
from comments.models import Page
from core.db.sql import insert_new
from core.ids import encode, is_id
from live.ids import TIME_LENGTH
from live.models import LiveComment, Video
from moderation.models import LogEntry
from posting.models import State, join_key, split_key
from sites.locks import lock_ids
from sites.models import Commenter, Provider, Site
from sites.origins import MAX_ORIGINS
from transfer import tables
from transfer.importing.report import ImportReport
from transfer.importing.spool import Spool
from transfer.readers.records import SourceComment
from transfer.tables import Table

Fields = dict[str, Any]


class Restorer:
    def __init__(self, site: Site, spool: Spool, report: ImportReport) -> None:
        self.site, self.spool, self.report = site, spool, report
        self.exported = next(spool.read_rows(tables.SITE.kind), [{"name": "", "origins": []}])[0]
        self.adopted: Fields = {}
        self.is_same_site = (
            self.exported["name"] == site.name
            or not site.origins
            or not set(site.origins).isdisjoint(self.exported["origins"])
        )

    def adopt_settings(self) -> None:
        """Only a site with nothing on it takes the file's rules. `start` saves them."""
        fields = {name: value for name, value in self.exported.items() if name != "name"}
        theirs = fields["origins"] if self.is_same_site else []
        fields["origins"] = list(dict.fromkeys([*theirs, *self.site.origins]))[:MAX_ORIGINS]
        if all(getattr(self.site, name) == value for name, value in fields.items()):
            return
        if any(model.objects.filter(site=self.site).exists() for model in (Page, Video)):
            self.report.note(self.site.name, "The site is in use, so its rules stay as they are")
            return
        vars(self.site).update(fields)
        self.adopted = fields

    def start(self) -> None:
        if self.adopted and not self.report.dry_run:
            self.site.save(update_fields=list(self.adopted))
        self.spool.set_stored_ids(tables.COMMENT.kind)
        self._restore(tables.COMMENTER)

    def sign(self, comments: Sequence[SourceComment]) -> None:
        ids = self.spool.read_ids(tables.COMMENTER.kind, {c.author for c in comments})
        for comment in comments:
            comment.author = ids.get(comment.author, "")

    def add_votes(self, ids: dict[str, str]) -> None:
        """Votes come in with their comment's score, or not at all."""
        self.spool.set_ids(tables.COMMENT.kind, ids.items())
        for rows in self.spool.read_rows(tables.VOTE.kind, ids):
            self._insert(tables.VOTE, self._link(tables.VOTE, rows))

    def finish(self) -> None:
        for comment in self.spool.find_unlinked(tables.VOTE.kind, tables.COMMENT.kind):
            self._note_unlinked(tables.VOTE, "comment", comment)
        for table in tables.AFTER_COMMENTS:
            self._restore(table)
        if not self.report.dry_run:
            self._restore_pins()

    def _restore(self, table: Table) -> None:
        for batch in self.spool.read_rows(table.kind):
            with transaction.atomic():
                rows = self._link(table, batch)
                if "id" in batch[0]:
                    rows = self._claim_ids(table, rows)
                if "post_key" in batch[0]:
                    rows = self._link_posts(table, rows)
                if table is tables.LOG_ENTRY:
                    rows = self._drop_logged(rows)
                self._insert(table, rows)

    def _link(self, table: Table, rows: list[Fields]) -> list[Fields]:
        for name, kind, may_be_null in table.links:
            ids = self.spool.read_ids(kind, {row[name] for row in rows})
            is_needed = not may_be_null or table is tables.MERGED_PAGE
            kept = []
            for row in rows:
                if is_needed and row[name] not in ids:
                    self._note_unlinked(table, name, str(row[name]))
                else:
                    kept.append(row | {name: ids.get(row[name])})
            rows = kept
        return rows

    def _link_posts(self, table: Table, rows: list[Fields]) -> list[Fields]:
        pairs = [self._follow_merge(*split_key(row["post_key"])) for row in rows]
        places, posts = {place for place, _ in pairs}, {post for _, post in pairs}
        nested = self.spool.read_ids(tables.COMMENT.kind, posts)
        live = self.spool.read_ids(tables.LIVE_COMMENT.kind, posts)
        videos = self.spool.read_ids(tables.VIDEO.kind, places)
        kept = []
        for row, (place, post) in zip(rows, pairs, strict=True):
            if post in nested:
                key = join_key(nested[post][:PAGE_ID_LENGTH], nested[post])
            elif place in videos and post in live:
                key = join_key(videos[place], live[post])
            else:
                key = ""
            if key or table is tables.LOG_ENTRY:
                kept.append(row | {"post_key": key})
            else:
                self._note_unlinked(table, "comment", post)
        return kept

    def _follow_merge(self, place: str, post: str) -> tuple[str, str]:
        """A key in the file may be from before its page was merged."""
        if (merge := self._merges.get(place)) and is_id(post, COMMENT_ID_LENGTH):
            with suppress(OverflowError):
                return merge["merged_into"], merged_id(
                    post, merge["merged_into"], merge["merge_offset"]
                )
        return place, post

    @cached_property
    def _merges(self) -> dict[str, Fields]:
        rows = chain.from_iterable(self.spool.read_rows(tables.MERGED_PAGE.kind))
        return {row["id"]: row for row in rows if row["merged_into"]}

    def _drop_logged(self, rows: list[Fields]) -> list[Fields]:
        logged = LogEntry.objects.filter(site=self.site, created__in=[r["created"] for r in rows])
        seen = set(logged.values_list("created", "act"))
        return [row for row in rows if (row["created"], row["act"]) not in seen]

    def _note_unlinked(self, table: Table, name: str, key: str) -> None:
        self.report.note(key, f"A {table.kind} is left out, as its {name} is not in the file")

    def _claim_ids(self, table: Table, rows: list[Fields]) -> list[Fields]:
        """Returns the rows that are new, under the ids that they get here."""
        lock_ids()
        spare = {row["id"]: self._derive_id(row["id"]) for row in rows}
        found = table.model._default_manager.filter(id__in=[*spare, *spare.values()])
        owners = dict(found.values_list("id", "site_id"))
        people = self._find_people(rows) if table is tables.COMMENTER else {}
        ids, new = {}, []
        for row in rows:
            choices = row["id"], spare[row["id"]]
            person = (row.get("provider"), row.get("subject"))
            ours = [id_ for id_ in choices if owners.get(id_) == self.site.name]
            if stored := people.get(person) or next(iter(ours), None):
                ids[row["id"]] = stored
            elif free := next((id_ for id_ in choices if id_ not in owners), None):
                ids[row["id"]], owners[free] = free, self.site.name
                new.append(row | {"id": free})
                if table is tables.COMMENTER:
                    people[person] = free
            else:
                self.report.note(row["id"], f"A {table.kind} is left out, as its id is taken")
        self.spool.set_ids(table.kind, ids.items())
        return new

    def _derive_id(self, old: str) -> str:
        """The same on every run. It keeps the start, where a live comment's id has its time."""
        length = len(old) - TIME_LENGTH
        digest = salted_hmac("transfer", f"{self.site.name} {old}", algorithm="sha256").digest()
        return old[:TIME_LENGTH] + encode(int.from_bytes(digest) % 32**length, length)

    def _find_people(self, rows: list[Fields]) -> dict[tuple[Any, Any], str]:
        """Cut loose the identities that would be a stranger's here, and find the rest."""
        foreign = {Provider.ACCOUNT} if self.is_same_site else {Provider.ACCOUNT, Provider.SSO}
        for row in rows:
            if row["provider"] in foreign:
                name = f"{self.exported['name']} {row['provider']} {row['subject']}"
                row["provider"] = Provider.IMPORT.value
                row["subject"] = f"hubbub:{sha256(name.encode()).hexdigest()[:32]}"
        found = Commenter.objects.filter(
            site=self.site,
            provider__in={row["provider"] for row in rows},
            subject__in={row["subject"] for row in rows},
        )
        return {(p, s): id_ for id_, p, s in found.values_list("id", "provider", "subject")}

    def _insert(self, table: Table, rows: list[Fields]) -> None:
        if self.report.dry_run:
            return
        columns = [(field.name, field.attname) for field in table.fields]
        values = [{column: row[name] for name, column in columns} for row in rows]
        for row in values:
            row["site_id"] = self.site.name
            if table is tables.VOTE:
                row["page_id"], _ = split_id(row["comment_id"])
            elif table is tables.LOG_ENTRY:
                row["before"] = {"imported": True}  # It is shown as such, and cannot be undone.
        insert_new(table.model, values)

    def _restore_pins(self) -> None:
        """A video comes before its comments, so it is pinned last, unless it has changed since."""
        for row in chain.from_iterable(self.spool.read_rows(tables.VIDEO.kind)):
            if row["pinned"]:
                video = self.spool.read_ids(tables.VIDEO.kind, [row["id"]]).get(row["id"])
                ids = self.spool.read_ids(tables.LIVE_COMMENT.kind, [row["pinned"]]).values()
                comments = LiveComment.objects.filter(video_id=video, state=State.VISIBLE)
                if comment := comments.filter(id__in=ids).first():
                    Video.objects.filter(id=video, version=0).update(pinned=comment, version=1)
