"""Any run of writes, in turn or all at once, leaves what a simple model of a thread expects."""

import itertools
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comments import actions
from comments.access import get_comment
from comments.actions import bulk
from comments.models import Comment, Page
from core.refusals import BadInput
from posting.posts import set_state
from tests.cast import as_object, set_rules
from tests.comments.helpers import assert_sound, crawl, plant
from tests.shortcuts import post_nested

STATES = ["visible", "held", "spam", "removed", "deleted"]
PLACES = st.integers(0, 30)
STEPS = st.one_of(
    st.tuples(st.sampled_from(["post", "graft"]), st.none() | PLACES, st.just("visible")),
    st.tuples(st.just("graft"), PLACES, st.sampled_from(STATES)),
    st.tuples(st.just("state"), PLACES, st.sampled_from(STATES)),
    st.tuples(st.just("vote"), PLACES, st.tuples(st.integers(0, 1), st.integers(-1, 1))),
)


@dataclass
class Node:
    id: str | None
    state: str = "visible"
    votes: dict = field(default_factory=dict)
    children: list = field(default_factory=list)

    def shown(self):
        return [child for child in self.children if child.state == "visible" or child.shown()]

    def expected(self):
        for child in self.shown():
            state = child.state if child.state in {"visible", "deleted"} else "removed"
            yield child.id, self.id, state, sum(child.votes.values()), len(child.shown())
            yield from child.expected()


def test_against_a_simple_model(news, anon, ana, cy, lia):
    set_rules(news, posts_per_minute=100_000)
    numbers = itertools.count()

    def take(kind, value, node, page, page_id):
        """Do one thing to a comment and to its node, and return the nodes that it adds."""
        if kind == "graft":
            bulk.bulk_insert([new := bulk.NewComment(page_id=page_id, parent=node.id, state=value)])
        elif kind == "post":
            new = post_nested(ana.commenter, f"Number {next(numbers)}", page, parent=node.id)
        elif kind == "state":
            set_state(get_comment(news.name, node.id), value)
            node.state = node.state if node.state == "deleted" else value
        else:
            voter, comment = [cy, lia][value[0]].commenter, get_comment(news.name, node.id)
            actions.vote(commenter=voter, comment=comment, value=value[1], address="")
            node.votes[voter.id] = value[1]
        added = [Node(new.id, value)] if kind in {"graft", "post"} else []
        node.children += added
        return added

    @settings(max_examples=30)
    @given(st.lists(STEPS, min_size=12, max_size=25))
    def run(steps):
        page = f"p{next(numbers)}"
        [first] = plant(news, [None], page)
        root = Node(None, children=[Node(first.id)])
        nodes = root.children.copy()
        for kind, place, value in steps:
            node = root if place is None else nodes[-1 - place % len(nodes)]
            is_refused = kind in {"post", "vote"} and node.state != "visible"
            with pytest.raises(BadInput) if is_refused else nullcontext():
                nodes += take(kind, value, node, page, first.page_id)

        found = [(c.id, c.parent, c.state, c.score, c.replies) for c in crawl(anon, page=page)]
        assert sorted(found) == sorted(root.expected())
        assert_sound(first.page_id)

    run()


def at_once(work, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(work, items))


def test_concurrent_replies_votes_and_deletes(news, anon, person, post):
    set_rules(news, posts_per_minute=100_000)
    people = [person(news) for _ in range(6)]
    # The page does not exist yet, so these race to make it.
    ids = [comment.id for comment in at_once(lambda by: post(news, "First", by=by), people)]
    deleted = set()

    def take_part(seed):
        rng, client, own = random.Random(seed), people[seed], []
        for number in range(25):
            target, act = rng.choice(ids[-6:]), rng.choice(["post", "post", "vote", "delete"])
            if act == "vote":
                response = client.put(
                    f"/comments/{target}/vote", json={"value": rng.randint(-1, 1)}
                )
            elif act == "delete" and own:
                response = client.delete(f"/comments/{own[-1]}")
                deleted.add(own[-1])
            else:
                body = {"site": news.name, "page": "p9", "text": f"{number}", "parent": target}
                if (response := client.post("/comments", json=body)).is_success:
                    own.append(response.json()["id"])
                    ids.append(own[-1])
            assert response.is_success or response.json()["code"] in {"gone", "own_comment"}

    at_once(take_part, range(len(people)))

    assert_sound(Page.objects.get().id)
    assert sorted(c.id for c in crawl(anon) if c.state == "visible") == sorted(set(ids) - deleted)


def test_a_request_sent_many_times_at_once_posts_once(news, ana, client_for):
    def send(number):
        body = {"site": news.name, "page": "p9", "text": f"Try {number}"}
        return clients[number].post("/comments", json=body, headers={"Idempotency-Key": "k"})

    clients = [client_for(ana.commenter) for _ in range(6)]

    assert {as_object(answer).id for answer in at_once(send, range(6))} == {
        Comment.objects.get().id
    }
    assert_sound(Page.objects.get().id)


def test_the_same_text_sent_many_times_at_once_posts_once(news, ana, client_for, post):
    post(news, "First")
    clients = [client_for(ana.commenter) for _ in range(6)]

    ids = {comment.id for comment in at_once(lambda by: post(news, "Me too", by=by), clients)}

    assert ids == {Comment.objects.get(text="Me too").id}
    assert_sound(Page.objects.get().id)
