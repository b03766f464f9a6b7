import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from treebeard.mp_tree import MP_NodeManager

from comments.models import Comment, page_scope
from core.internals.treebeard import make_child_path


@pytest.fixture
def parent(news, post):
    first = post(news, "Parent")
    for text in ("One", "Two"):
        post(news, text, parent=first)
    return Comment.objects.get(id=first.id)


def test_paths_worked_out_agree_with_treebeards_own_query(parent):
    with page_scope(parent.page_id):
        children = [child.path for child in Comment.objects.get_children(parent)]
        theirs = MP_NodeManager.get_last_child(Comment.objects, parent)

        assert Comment.objects.get_last_child(parent).path == theirs.path
    assert children == [make_child_path(Comment, parent.path, step) for step in (1, 2)]


def test_adding_a_child_takes_no_savepoint_and_reads_no_sibling(parent):
    child = Comment(id=parent.id[:-1] + "z", page=parent.page, site=parent.site, parent=parent)

    with transaction.atomic(), page_scope(parent.page_id), CaptureQueriesContext(connection) as run:
        Comment.objects.add_child(parent, instance=child)

    assert [query["sql"].split()[0] for query in run] == ["SELECT", "UPDATE", "INSERT"]
    assert child.path == make_child_path(Comment, parent.path, 3)


@pytest.mark.parametrize("method", ["get_children", "get_descendants", "get_siblings", "get_root"])
def test_every_query_by_path_checks_the_scope(parent, method):
    with pytest.raises(RuntimeError, match="page_scope"):
        getattr(Comment.objects, method)(parent)
