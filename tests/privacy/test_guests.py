from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from live.actions import create_video
from privacy import guests
from privacy.tasks import prune_guests
from signin import sessions
from sites import bans
from sites.locks import lock_site
from sites.models import Commenter, Token
from sites.tasks import forget_expired
from tests.cast import set_rules


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(guests, "BATCH_SIZE", 2)


def age_everyone():
    Commenter.objects.update(created=timezone.now() - timedelta(days=2))


def expire_tokens():
    Token.objects.update(expires=timezone.now())
    forget_expired()


def list_names():
    return set(Commenter.objects.values_list("name", flat=True))


def test_guests_who_never_took_part_go_with_their_tokens(news, blog, guest, ana, cy, post):
    set_rules(news, hold_all=True)
    Commenter.objects.filter(id=ana.commenter.id).update(trusted=True)
    comment, video = post(news, "Liftoff!", by=ana), create_video(site=news, title="Launch")
    answers = [
        guest(news, "Chatter").post(f"/videos/{video.id}/comments", json={"text": "Go!"}),
        guest(news, "Voter").put(f"/comments/{comment.id}/vote", json={"value": 1}),
        guest(news, "Reporter").post(f"/comments/{comment.id}/report", json={"reason": "spam"}),
        guest(news, "Follower").put(f"/follows/{ana.commenter.id}"),
    ]
    assert all(answer.is_success for answer in answers)
    assert post(news, "Wait for me", by=guest(news, "Writer")).state == "held"
    bans.ban(guest(news, "Banned").commenter)
    idle = {guest(site, f"Idle {n}").commenter.name for n, site in enumerate([news] * 5 + [blog])}
    age_everyone()
    everyone = list_names()

    prune_guests()
    assert list_names() == everyone

    expire_tokens()
    prune_guests()
    assert list_names() == everyone - idle


def test_a_guest_who_is_about_to_get_a_token_stays(news):
    sessions.sign_in_guest(site=news, name="Gus", address="127.0.0.1")

    prune_guests()

    assert list_names() == {"Gus"}


def test_a_site_is_left_alone_during_an_import(news, blog, guest):
    def prune_elsewhere():
        prune_guests()
        connection.close()

    guest(news, "Author to be"), guest(blog, "Idle")
    age_everyone()
    expire_tokens()

    with lock_site(news.name), ThreadPoolExecutor() as pool:
        pool.submit(prune_elsewhere).result()

    assert list_names() == {"Author to be"}


def test_unused_tokens_made_in_a_loop_go_early(news, guest, post, monkeypatch):
    monkeypatch.setattr(guests, "MAX_IDLE_GUESTS_PER_ADDRESS", 3)
    set_rules(news, hold_all=True)
    looped = [guest(news, f"Loop {number}") for number in range(5)]
    writer, neighbour = guest(news, "Writer"), guest(news, "Neighbour", "127.0.0.2")
    post(news, "Wait for me", by=writer)
    age_everyone()
    newest = guest(news, "Newest")

    prune_guests()

    asked = [each.get("/sessions/current") for each in (*looped, writer, neighbour, newest)]
    assert [answer.status_code for answer in asked] == [401] * 5 + [200] * 3
    prune_guests()
    assert list_names() == {"Writer", "Neighbour", "Newest"}


@pytest.mark.parametrize("limit", ["GUESTS_PER_ADDRESS_MINUTE", "GUESTS_PER_ADDRESS_DAY"])
def test_one_address_can_make_only_so_many_guests(news, client_for, monkeypatch, limit):
    monkeypatch.setattr(sessions, limit, 2)
    body = {"site": news.name, "name": "Gus"}
    clients = [client_for()] * 3 + [client_for(address="127.0.0.2")]

    statuses = [each.post("/sessions", json=body).status_code for each in clients]

    assert statuses == [201, 201, 429, 201]
