from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import ids
from core.http.proxies import client_address
from sites.addresses import hash_address
from sites.models import Commenter

SIGN_IN = {"site": "news.org", "name": "Gus"}


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b"{", 400, "bad_json"),
        (b"[]", 400, "invalid"),
        (b"", 400, "invalid"),
        (b'{"site": "\xff"}', 400, "bad_json"),
        (b'{"site": "\\ud800"}', 400, "bad_json"),
        (b'{"site": "\\u0000"}', 400, "invalid"),
        (b'{"site":' + b"[" * 100_000, 400, "bad_json"),
        (b" " * 300_000, 413, "too_large"),
        (iter([b" " * 200_000] * 2), 413, "too_large"),
        (b'{"site": "nowhere.example"}', 404, "unknown_site"),
    ],
    ids=range(10),
)
def test_bad_body_is_refused_in_the_error_shape(anon, body, status, code):
    response = anon.post("/sessions", content=body)

    assert (response.status_code, response.json()["code"]) == (status, code)
    assert set(response.json()) == {"code", "detail", *["limit"] * (status == 413)}


@pytest.mark.parametrize(
    ("path", "status"),
    [("/nothing", 404), ("/sessions", 405), ("/admin/%00", 400), ("/admin/?q=%00", 400)],
)
def test_bad_address_is_refused_in_the_error_shape(anon, path, status):
    response = anon.get(path)

    assert (response.status_code, set(response.json())) == (status, {"code", "detail"})


def test_only_signed_in_staff_may_send_a_large_body(anon, news, staff, settings):
    name = settings.SESSION_COOKIE_NAME

    def send(path, session):
        headers = {"Cookie": f"{name}={session}"}
        return anon.post(path, content=b" " * 300_000, headers=headers).status_code

    session = staff(news, "owner").cookies[name].value

    assert send("/admin/", session) == 403  # It got as far as the CSRF check.
    assert (send("/admin/", "made-up-session"), send("/sessions", session)) == (413, 413)


def test_preflight_allows_the_token_and_never_cookies(anon):
    headers = anon.options("/sessions", headers={"Origin": "https://news.org"}).headers

    assert "Authorization" in headers["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in headers


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("10.0.0.1", "203.0.113.9", "203.0.113.9"),
        ("::ffff:10.0.0.1", "203.0.113.9", "203.0.113.9"),
        ("10.0.0.1", "192.0.2.1, 203.0.113.9, 10.0.0.2", "203.0.113.9"),
        ("10.0.0.1", "nonsense", "10.0.0.1"),
        ("198.51.100.7", "203.0.113.9", "198.51.100.7"),
    ],
)
def test_only_trusted_proxies_are_believed(settings, peer, forwarded, client):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]

    assert client_address(peer, forwarded) == client


def test_forwarded_address_reaches_views(settings, news, client_for):
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.2")]
    seen = []
    for peer in ("127.0.0.2", "127.0.0.3"):
        client = client_for(address=peer)
        session = client.post("/sessions", json=SIGN_IN, headers={"X-Forwarded-For": "192.0.2.1"})
        seen.append(Commenter.objects.get(id=session.json()["user"]["id"]).address_hash)

    assert seen == [hash_address(news, "192.0.2.1"), hash_address(news, "127.0.0.3")]


@given(st.lists(st.integers(0, 32**5 - 1)))
def test_ids_sort_as_their_numbers_do(numbers):
    encoded = sorted(ids.encode(number, 5) for number in numbers)

    assert [ids.decode(text) for text in encoded] == sorted(numbers)
