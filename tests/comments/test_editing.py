import pytest

from comments.actions import purge_site
from comments.models import Comment, Page, PageKey, Vote
from posting.posts import set_state
from privacy.actions import delete_account
from tests.cast import as_object, set_rules
from tests.comments.helpers import assert_sound, refusal


@pytest.fixture
def comment(news, post, ana):
    return post(news, "&lt;script&gt;", by=ana)


def edit(client, comment, text="Second thoughts"):
    return client.patch(f"/comments/{comment.id}", json={"text": text})


def test_an_edit_is_marked_and_shown(comment, news, read, ana):
    read(news)

    assert as_object(edit(ana, comment)).edited
    assert (read(news).texts, read(news).comments[0].edited) == (["Second thoughts"], True)


def test_the_editor_gets_the_exact_source_and_saving_it_changes_nothing(comment, ana):
    source = as_object(ana.get(f"/comments/{comment.id}/source")).text

    assert source == "&lt;script&gt;"
    assert as_object(edit(ana, comment, source)) == comment


def test_only_its_author_reads_edits_or_deletes_it(comment, news, read, anon, cy, lia, tom):
    for client, status in (anon, 401), (cy, 403), (lia, 403), (tom, 404):
        assert client.get(f"/comments/{comment.id}/source").status_code == status
        assert edit(client, comment).status_code == status
        assert client.delete(f"/comments/{comment.id}").status_code == status

    assert read(news).comments == [comment]


def test_edits_end_with_the_window(comment, news, ana):
    set_rules(news, edit_window_minutes=0)

    assert refusal(edit(ana, comment)) == (403, "edit_window")


def test_an_edit_passes_the_rules_and_never_lifts_a_hold(comment, news, read, ana):
    set_rules(news, banned_words="darn", held_words="heck")

    assert refusal(edit(ana, comment, "darn")) == (400, "banned_word")
    assert as_object(edit(ana, comment, "heck")).state == "held"
    assert as_object(edit(ana, comment, "fine")).state == "held"
    assert (read(news).count, read(news).comments) == (0, [])


def test_a_removed_comment_cannot_be_edited_back(comment, ana):
    set_state(Comment.objects.get(), "removed")

    assert refusal(edit(ana, comment)) == (400, "gone")


def test_erasing_an_author_leaves_tombstones_that_name_nobody(comment, news, post, read, ana):
    reply = post(news, "reply", comment)
    ana.put(f"/comments/{reply.id}/vote", json={"value": 1})
    set_state(Comment.objects.get(id=post(news, "rude", by=ana).id), "spam")

    delete_account(ana.commenter)

    assert [(c.state, c.score) for c in read(news).comments] == [("deleted", 0), ("visible", 0)]
    left = Comment.objects.exclude(id=reply.id).values_list("author", "author_name", "text", "html")
    assert set(left) == {(None, "", "", "")}
    assert_sound(Page.objects.get().id)


def test_purging_a_site_spares_the_others(comment, news, blog, post, read, cy):
    post(blog, "theirs")
    cy.put(f"/comments/{comment.id}/vote", json={"value": 1})
    read(news)

    purge_site(news.name)

    assert (read(news).texts, read(blog).texts) == ([], ["theirs"])
    assert not Vote.objects.exists()
    for model in Page, PageKey, Comment:
        assert not model._base_manager.filter(site=news).exists()
