"""What must hold of the database after any run, and what viewers make of their frames."""

import re
from contextlib import suppress

from django.db import connection
from django.utils.html import strip_tags

from comments.access import find_page_id
from comments.models import Comment, Page
from jobs.models import BatchJob
from live.models import LiveComment, Video
from tests.comments.helpers import assert_sound, crawl
from tests.conftest import wait_until
from tests.realtime.clients import Socket

# They name people by id, which leads nowhere once the person has gone.
LOGS = {"moderation_logentry", "events_storedevent"}
# What remains, without a name, of someone who is banned or may yet be.
KEPT_FOR_BANS = {"sites_commenter", "sites_addresshold", "comments_comment", "live_livecomment"}


def dump_tables():
    with connection.cursor() as cursor:
        for table in connection.introspection.django_table_names():
            cursor.execute(f'SELECT whole::text FROM "{table}" whole')
            yield table, "\n".join(row for (row,) in cursor.fetchall())


def assert_no_traces(erased):
    """`erased` has each person, with the tables in which their id may remain.

    Whatever a person writes in these tests is signed with their name.
    """
    for table, rows in dump_tables():
        if table == "events_storedevent":
            assert "Remark" not in rows
        for person, tables in erased:
            assert not re.search(rf"\b{person.name}\b", rows), table
            assert table in LOGS | tables or person.id not in rows, table


def assert_pages_sound():
    for page in Page.objects.filter(merged_into=None):
        assert_sound(page.id)


def has_jobs():
    return BatchJob.objects.exists()


def assert_becomes(read, read_expected, seconds=20):
    with suppress(AssertionError):
        wait_until(lambda: read() == read_expected(), seconds)
    assert read() == read_expected()


def load_thread(page):
    rows = Comment.objects.filter(page_id=find_page_id("news.org", page), state="visible")
    return {row.id: (row.text, row.pinned) for row in rows}


def fetch_thread(client, page):
    shown = (each for each in crawl(client, page=page) if each.state == "visible")
    return {each.id: (strip_tags(each.html).strip(), each.pinned) for each in shown}


class Viewer(Socket):
    """Keeps the comments that a widget would have on screen."""

    def look(self):
        with suppress(TimeoutError):
            while True:
                self.apply(self.read(0.01))
        return self.shown

    def assert_catches_up(self):
        assert_becomes(self.look, self.load)


class ThreadViewer(Viewer):
    def __init__(self, server, client, page):
        super().__init__(f"{server}/comments/ws?site=news.org&page={page}", max_queue=None)
        self.page = page
        self.shown = fetch_thread(client, page)

    def apply(self, frame):
        for each in frame.get("added", []) + frame.get("changed", []):
            self.shown[each["id"]] = strip_tags(each["html"]).strip(), each["pinned"]
            if each["state"] != "visible":
                del self.shown[each["id"]]
        for each in frame.get("removed", []):
            self.shown.pop(each, None)

    def load(self):
        return load_thread(self.page)


class FeedViewer(Viewer):
    def __init__(self, server, video):
        super().__init__(f"{server}/videos/{video.id}/ws", max_queue=None)
        self.video = video
        self.shown = {}
        self.apply(self.read())

    def apply(self, frame):
        for each in frame.get("backlog", []) + frame.get("comments", []):
            self.shown[each["id"]] = each["text"]
        for each in frame.get("removed", []):
            self.shown.pop(each, None)
        if "pinned" in frame:
            self.shown["pinned"] = frame["pinned"] and frame["pinned"]["id"]

    def load(self):
        rows = LiveComment.objects.filter(video=self.video, state="visible")
        pinned = Video.objects.get(id=self.video.id).pinned_id
        return dict(rows.values_list("id", "text"), pinned=pinned)
