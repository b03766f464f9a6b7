"""A locked page or video delays only those who write to it, and not for ever."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from comments.models import Page
from core.concurrency import batches
from core.db import transactions
from tests.cast import set_rules
from tests.locks import count_waiters, locked

ARTICLE = "https://news.org/article"


def test_waiters_for_one_page_hold_one_connection(
    news, blog, person, post, read, wait_for, monkeypatch
):
    for name in ("LOCK_SECONDS", "QUEUE_SECONDS"):
        monkeypatch.setattr(transactions, name, 60)
    monkeypatch.setattr(batches, "MAX_WAIT_SECONDS", 60)
    first, readers = post(news, "First", page=ARTICLE), [person(news) for _ in range(24)]

    def take_part(number):
        if number % 2:
            return readers[number].put(f"/comments/{first.id}/vote", json={"value": 1})
        body = {"site": news.name, "page": f"{ARTICLE}?fbclid={number}", "text": "Me too"}
        return readers[number].post("/comments", json=body)

    with ThreadPoolExecutor(len(readers)) as pool:
        with locked(Page.objects.get()):
            answers = pool.map(take_part, range(len(readers)))
            wait_for(count_waiters)
            for number in range(10):
                post(blog, f"Another site {number}")
                post(news, f"Another page {number}")
            assert count_waiters() == 1
        assert {answer.is_success for answer in answers} == {True}

    screen = read(news, ARTICLE)
    assert (screen.count, screen.comments[0].score) == (13, 12)


def test_a_site_with_many_locked_pages_leaves_connections_for_others(
    news, blog, person, post, wait_for, monkeypatch
):
    for name in ("LOCK_SECONDS", "QUEUE_SECONDS"):
        monkeypatch.setattr(transactions, name, 60)
    comments = [post(news, "First", page=f"p{number}") for number in range(10)]

    def vote(comment, reader):
        return reader.put(f"/comments/{comment.id}/vote", json={"value": 1}).status_code

    readers = [person(news) for _ in comments]
    with ThreadPoolExecutor(len(comments)) as pool:
        with locked(*Page.objects.all()):
            statuses = pool.map(vote, comments, readers)
            wait_for(lambda: count_waiters() == transactions.CONNECTIONS_PER_SITE)
            assert post(blog, "Elsewhere").state == "visible"
        assert set(statuses) == {200}


@pytest.mark.parametrize("how", ["post", "vote", "edit", "remove", "report"])
def test_a_wait_ends_in_a_refusal_that_costs_no_allowance(
    news, ana, cy, lia, post, monkeypatch, how
):
    monkeypatch.setattr(transactions, "LOCK_SECONDS", 0.05)
    url = f"/comments/{post(news, 'First', by=ana).id}"
    set_rules(news, posts_per_minute=1 if how == "post" else 20)
    send = {
        "post": lambda: cy.post("/comments", json={"site": news.name, "page": "p9", "text": "Hi"}),
        "vote": lambda: cy.put(f"{url}/vote", json={"value": 1}),
        "edit": lambda: ana.patch(url, json={"text": "Edited"}),
        "remove": lambda: lia.post(f"{url}/remove"),
        "report": lambda: cy.post(f"{url}/report"),
    }[how]

    with locked(Page.objects.get()):
        refused = send()

    assert (refused.status_code, refused.json()["code"]) == (503, "busy")
    assert send().is_success
