import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection, migrations, models
from django.db.migrations.loader import MigrationLoader
from django.test.utils import CaptureQueriesContext

from core import caches
from core.db import citus
from core.db.sql import execute
from live.actions import create_video
from sites.actions import create_site
from sites.tokens import get_commenter
from tests.cluster import rebuild_tables
from tests.shortcuts import post_live, post_nested

UNIQUE_KEYS = """
    SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = %s::regclass AND indisunique
"""
FOREIGN_KEYS = """
    SELECT conname FROM pg_constraint
    WHERE contype = 'f' AND %s::regclass IN (conrelid, confrelid)
"""


@pytest.fixture
def cluster():
    if not citus.is_citus():
        pytest.skip("HUBBUB_TEST_DATABASE_URL does not name a Citus coordinator")


def test_every_split_table_can_be_distributed():
    for table, column in citus.get_splits().items():
        assert all(column in key.partition("USING")[2] for (key,) in execute(UNIQUE_KEYS, [table]))
        assert execute(FOREIGN_KEYS, [table]) == []


def test_tables_that_grow_with_readers_are_split():
    splits = citus.get_splits()

    for label, column in {
        "comments.Comment": "page_id",
        "comments.Vote": "page_id",
        "live.LiveComment": "video_id",
        "sites.Commenter": "site_id",
        "sites.Token": "site_id",
    }.items():
        assert splits[apps.get_model(label)._meta.db_table] == column


def test_command_names_the_remedy_without_citus():
    if citus.is_citus():
        pytest.skip("this is Citus")
    with pytest.raises(CommandError, match="CREATE EXTENSION citus"):
        call_command("distribute")


def test_populated_database_is_distributed_whole(cluster, post, read):
    rebuild_tables()
    news = create_site(name="news.org")
    first = post(news, "Before")

    call_command("distribute")
    call_command("distribute")

    post(news, "After", parent=first)
    caches.clear_caches()
    assert read(news).texts == ["Before", "After"]
    distributed = execute("SELECT logicalrelid::text FROM pg_dist_partition", [])
    assert set(citus.get_splits()) <= {table for (table,) in distributed}


def test_later_migration_applies(cluster, news, post):
    post(news, "Hello")
    later = migrations.Migration("later", "comments")
    later.operations = [
        migrations.AddField("comment", "mood", models.IntegerField(default=7)),
        migrations.AddIndex("comment", models.Index(fields=["mood"], name="by_mood")),
    ]
    state = MigrationLoader(connection).project_state()

    with connection.schema_editor() as editor:
        later.apply(state.clone(), editor)
    try:
        assert execute("SELECT DISTINCT mood FROM comments_comment", []) == [(7,)]
    finally:
        with connection.schema_editor() as editor:
            later.unapply(state, editor)


def test_each_query_of_a_post_goes_to_one_shard(cluster, news, guest, post):
    parent, gus, video = post(news, "First"), guest(news), create_video(site=news, title="Launch")

    with CaptureQueriesContext(connection) as queries:
        post_nested(get_commenter(gus.token), "Hi", key="k", parent=parent.id)
        post_live(get_commenter(gus.token), video, "Liftoff!", key="once")

    statements = [
        q["sql"]
        for q in queries
        if q["sql"].split()[0] in {"SELECT", "UPDATE", "INSERT"} and "pg_advisory" not in q["sql"]
    ]
    # Citus sends each row of such an insert to its own shard, and its plan names none.
    statements = [each for each in statements if "json_populate_recordset" not in each]
    assert len(statements) > 15
    for statement in statements:
        assert "Task Count: 1" in str(execute(f"EXPLAIN {statement}", None)), statement
