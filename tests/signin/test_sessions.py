import time
from datetime import timedelta

import jwt
import pytest
import time_machine
from django.utils import timezone

from sites.access import get_staff_commenter
from sites.actions import rotate_sso_secret
from sites.models import Commenter, Role, Token
from tests.cast import set_rules, sso_claim


def sign_in(anon, headers=None, **body):
    return anon.post("/sessions", json={"site": "news.org", **body}, headers=headers)


def badge(client):
    return client.get("/sessions/current").json()["user"]["badge"]


@pytest.mark.parametrize("name", ["Ana", "李雷", "مریم‌سادات", "Оля", "🙂"])
def test_guest_may_have_a_name_in_any_script(anon, news, name):
    response = sign_in(anon, name=f"  {name} ")

    assert response.status_code == 201
    assert response.json()["user"]["name"] == name
    assert response.json()["user"]["badge"] == "guest"


@pytest.mark.parametrize("name", ["", " ", "\u3164", "\u200b\u2800", "\u202e", "x" * 61])
def test_blank_or_long_name_is_refused(anon, news, name):
    assert sign_in(anon, name=name).status_code == 400
    assert not Commenter.objects.exists()


@pytest.mark.parametrize("name", ["Lia", "LIA", "Li\u0430", "L.i.a ✓", "Moderator"])
def test_guest_cannot_take_a_moderators_name(anon, lia, blog, name):
    assert sign_in(anon, name=name).json()["code"] == "name_taken"
    assert sign_in(anon, site="blog.net", name="Lia").status_code == 201


def test_guests_of_one_name_are_two_people(anon, news):
    first, second = (sign_in(anon, name="Gus").json()["user"]["id"] for _ in range(2))

    assert first != second


def test_site_may_turn_guests_away(anon, news):
    set_rules(news, who_may_post="members")

    assert sign_in(anon, name="Gus").json()["code"] == "sign_in_required"


def test_sso_user_is_one_person_and_follows_the_hosts_name(anon, news):
    first = sign_in(anon, sso=sso_claim(news, "Ana", sub=7, friends=[8, "9"], email=None)).json()
    second = sign_in(anon, sso=sso_claim(news, "Ana Lima", sub="7")).json()

    assert first["user"]["id"] == second["user"]["id"]
    assert Commenter.objects.get().name == "Ana Lima"


def test_sso_claim_must_be_this_sites_and_fresh(anon, news, blog):
    refused = [
        sso_claim(blog, "Ana"),
        sso_claim(news, "Ana", exp=int(time.time()) - 60),
        sso_claim(news, "Ana", exp=[]),
        jwt.encode({"sub": "a", "name": "Ana"}, news.sso_secret),
        jwt.encode({"sub": "a", "name": "Ana", "exp": 2**40}, None, "none"),
        "nonsense",
    ]

    assert [sign_in(anon, sso=claim).status_code for claim in refused] == [401] * 6


@pytest.mark.parametrize(
    "claims", [{"sub": ""}, {"sub": "a\0"}, {"sub": "\ud800"}, {"sub": {}}, {"friends": "cy"}]
)
def test_malformed_claim_is_bad_input(anon, news, claims):
    assert sign_in(anon, sso=sso_claim(news, "Ana", **claims)).status_code == 400


def test_sso_never_links_to_an_account_by_address(anon, news, staff):
    owner = staff(news, "owner").account

    session = sign_in(anon, sso=sso_claim(news, "Eve", email=owner.email)).json()

    assert session["user"]["badge"] == "member"
    assert Commenter.objects.get().account is None
    assert owner.email not in str(session)


@pytest.mark.parametrize(
    ("origin", "status"),
    [("https://www.news.org", 201), ("https://news.org.example", 403), ("null", 403)],
)
def test_origin_must_be_allowed(anon, news, origin, status):
    response = sign_in(anon, name="Gus", headers={"Origin": origin})

    assert response.status_code == status
    assert response.headers["Access-Control-Allow-Origin"] == "*"


def test_own_origin_passes(anon, news, server):
    assert sign_in(anon, name="Gus", headers={"Origin": server}).status_code == 201


def test_signing_out_revokes_that_token_alone(ana, client_for):
    other_device = client_for(ana.commenter)

    assert ana.delete("/sessions/current").status_code == 204

    assert ana.get("/sessions/current").status_code == 401
    assert other_device.get("/sessions/current").status_code == 200


def test_token_is_not_stored_and_cannot_be_moved_to_another_site(ana, blog):
    assert ana.token.partition("_")[2] not in str(Token.objects.values())

    ana.headers["Authorization"] = f"Bearer {ana.token.replace('news.org', 'blog.net')}"

    assert ana.get("/sessions/current").status_code == 401


def test_moderators_token_is_short_lived(ana, lia):
    with time_machine.travel(timezone.now() + timedelta(hours=2)):
        statuses = [who.get("/sessions/current").status_code for who in (ana, lia)]

    assert statuses == [200, 401]


def test_role_is_rechecked_and_never_gained_by_an_old_token(news, ana, lia, person):
    person(news, "Lia")
    promoted = person(news, "Ana", role="moderator")

    assert [badge(who) for who in (lia, ana, promoted)] == ["member", "member", "moderator"]


def test_staff_token_loses_its_power_with_the_role(news, staff, client_for):
    client = client_for(get_staff_commenter(staff(news, "owner").account, news))
    assert badge(client) == "host"

    Role.objects.all().delete()

    assert badge(client) == "member"


def test_new_sso_secret_signs_sso_users_out(news, ana, tom, guest):
    gus = guest(news)

    rotate_sso_secret(site=news)

    assert [who.get("/sessions/current").status_code for who in (ana, gus, tom)] == [401, 200, 200]


def test_a_guest_cannot_take_the_name_of_staff_who_have_yet_to_act(anon, staff, news, blog):
    staff(news, "owner", "Nia Okoye")

    def sign_in(site):
        return anon.post("/sessions", json={"site": site.name, "name": "nia okoye"})

    assert sign_in(news).json()["code"] == "name_taken"
    assert sign_in(blog).status_code == 201
