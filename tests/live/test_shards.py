import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.db.citus import is_citus
from live import queries
from live.feed import replay
from posting.posts import set_state
from tests.shortcuts import pin, post_live


def test_each_hot_query_goes_to_one_shard(ana, cy, video):
    if not is_citus():
        pytest.skip("HUBBUB_TEST_DATABASE_URL does not name a Citus coordinator")
    with CaptureQueriesContext(connection) as captured:
        first, second = (post_live(who.commenter, video, "Hi", key="k") for who in (ana, cy))
        pin(first)
        set_state(second, "removed")
        queries.load_feed_state(video.id, [first.id, second.id], [second.id])
        queries.load_backlog(video.id)
        queries.load_versions([video.id])
        queries.load_friends([ana.token, cy.token])
        queries.load_chart(video)
        replay.load_window(video, 0)

    statements = [query["sql"] for query in captured if "live_" in query["sql"]]
    # Citus sends each row of such an insert to its own shard, and its plan names none.
    statements = [each for each in statements if "json_populate_recordset" not in each]
    assert len(statements) > 15
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(f"EXPLAIN {statement}")
            assert "Task Count: 1\n" in "\n".join(row for (row,) in cursor.fetchall()), statement
