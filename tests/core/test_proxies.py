import runpy
import sys
from ipaddress import ip_network

import pytest

from core.http import unknown_proxies
from tests.cast import as_object

NOTICE = "HUBBUB_TRUSTED_PROXIES"


def forward(proxy, address):
    """Sign a guest in through this proxy, and return their requests' headers."""
    headers = {"X-Forwarded-For": address}
    session = proxy.post("/sessions", json={"site": "news.org", "name": "Gus"}, headers=headers)
    return headers | {"Authorization": f"Bearer {as_object(session).token}"}


@pytest.mark.parametrize(("peer", "score"), [("127.0.0.1", 5), ("127.0.0.2", 1)])
def test_guests_behind_a_proxy_on_loopback_count_apart(news, post, read, client_for, peer, score):
    comment, proxy = post(news, "Liftoff!"), client_for(address=peer)

    for number in range(5):
        headers = forward(proxy, f"203.0.113.{number}")
        proxy.put(f"/comments/{comment.id}/vote", json={"value": 1}, headers=headers)

    assert read(news).comments[0].score == score


@pytest.mark.parametrize(
    ("text", "networks"),
    [("", ["127.0.0.1", "::1"]), ("None", []), ("10.0.0.0/8", ["10.0.0.0/8"])],
)
def test_the_setting_replaces_the_default(monkeypatch, text, networks):
    monkeypatch.setenv("HUBBUB_TRUSTED_PROXIES", text)
    monkeypatch.delitem(sys.modules, "hubbub.settings.security")

    found = runpy.run_module("hubbub.settings.security")["TRUSTED_PROXIES"]

    assert found == [ip_network(each) for each in networks]


def test_the_overview_names_an_unknown_proxy_to_operators(news, client_for, staff, settings):
    operator, owner = staff(None, "operator"), staff(news, "owner")
    forward(client_for(address="127.0.0.1"), "203.0.113.9")
    client_for(address="127.0.0.3").get("/sessions")
    assert NOTICE not in operator.get("/admin/").text

    forward(client_for(address="127.0.0.2"), "203.0.113.9")

    page = operator.get("/admin/").text
    assert (NOTICE in page, "127.0.0.2" in page, "203.0.113.9" in page) == (True, True, False)
    assert "127.0.0.2" not in owner.get("/admin/").text

    settings.TRUSTED_PROXIES = [ip_network("127.0.0.2")]
    assert NOTICE not in operator.get("/admin/").text


def test_only_the_latest_few_are_kept(client_for):
    peers = [f"127.0.0.{number}" for number in range(10, 20)]
    for peer in peers:
        client_for(address=peer).get("/sessions", headers={"X-Forwarded-For": "203.0.113.9"})

    assert unknown_proxies.list_unknown_proxies() == peers[-unknown_proxies.MOST_KEPT :]
