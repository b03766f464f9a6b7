import html
import re

import pytest
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ImproperlyConfigured

from hubbub.settings.signin import read_provider
from sites.models import Account, Commenter, Role
from tests.cast import PASSWORD, set_rules

QUERY = {"site": "news.org", "origin": "https://news.org", "ticket": "ticket-1", "language": "en"}


class Popup:
    """A browser window, as far as HTTP goes."""

    def __init__(self, client):
        self.client = client
        client.follow_redirects = True

    def open(self, way, **query):
        self.page = self.client.get("/signin", params=QUERY | {"way": way} | query)
        return self

    def click(self, text):
        link = re.search(f'href="([^"]+)">{text}<', self.page.text)[1]
        self.page = self.client.get(html.unescape(link))
        return self

    def submit(self, **fields):
        fields["csrfmiddlewaretoken"] = self.client.cookies["hubbub_csrf"]
        self.page = self.client.post(self.page.url, data=fields)
        return self

    @property
    def code(self):
        found = re.search(r">(\d{4}\xa0\d{4})<", self.page.text)
        return found and found[1]

    def redeem(self, site="news.org"):
        body = {"site": site, "ticket": QUERY["ticket"], "code": self.code}
        return self.client.post("/sessions/code", json=body)

    @property
    def is_in_admin(self):
        return self.client.get("/admin/", follow_redirects=False).status_code == 200


@pytest.fixture
def popup(client_for, news):
    return Popup(client_for())


def test_a_provider_signs_a_reader_in_and_leaves_no_account(popup, provider):
    popup.open("acme").click("Allow")
    assert 'value="Olga Ortiz"' in popup.page.text
    assert not Commenter.objects.exists()

    user = popup.submit(name="Olga").redeem().json()["user"]

    assert (user["name"], user["badge"]) == ("Olga", "member")
    assert Commenter.objects.get().email == "olga@example.org"
    assert (Account.objects.count(), SocialAccount.objects.count(), popup.is_in_admin) == (
        0,
        0,
        False,
    )


def test_each_site_needs_its_own_consent(popup, provider, blog):
    first = popup.open("acme").click("Allow").submit(name="Olga").redeem().json()["user"]
    assert 'value="Olga"' in popup.open("acme").click("Allow").page.text

    popup.open("acme", site="blog.net", origin="https://blog.net").click("Allow")
    assert "Sign in to The Blog?" in popup.page.text
    assert popup.submit(name="Olga").redeem("news.org").status_code == 400
    assert popup.redeem("blog.net").json()["user"]["id"] != first["id"]


def test_a_providers_address_gives_no_staff_rights(popup, provider, staff, news):
    provider.claims["email"] = staff(news, "owner").account.email
    user = popup.open("acme").click("Allow").submit(name="Olga").redeem().json()["user"]

    assert (user["badge"], popup.is_in_admin) == ("member", False)


def test_an_unverified_address_is_not_kept(popup, provider):
    provider.claims["email_verified"] = False
    popup.open("acme").click("Allow").submit(name="Olga").redeem()

    assert Commenter.objects.get().email == ""


def test_another_browser_with_the_same_link_is_nobody(popup, provider, client_for):
    popup.open("acme").click("Allow")

    assert "Olga" not in Popup(client_for()).open("acme").page.text


def test_consent_needs_the_form_and_a_name_of_ones_own(popup, provider, lia):
    popup.open("acme").click("Allow")

    assert popup.client.post(popup.page.url, data={"name": "Olga"}).status_code == 403
    assert "Choose another name" in popup.submit(name="Lia").page.text
    assert popup.submit(name="Olga").code


def test_a_refusal_at_the_provider_can_be_retried(popup, provider):
    assert "You are not signed in" in popup.open("acme").click("Deny").page.text
    assert popup.click("Try again").click("Allow").submit(name="Olga").code


def test_trouble_with_the_provider_is_told(popup, provider, settings, dead_port):
    assert popup.client.get("/signin/acme/login/callback/?code=x&state=y").status_code == 400
    assert popup.client.get("/signin/other/login/callback/").status_code == 404

    settings.OAUTH_PROVIDERS["acme"]["secret"] = "wrong"
    assert popup.open("acme").click("Allow").page.status_code == 400

    settings.OAUTH_PROVIDERS["acme"]["settings"]["server_url"] = f"http://127.0.0.1:{dead_port}"
    assert popup.open("acme").page.status_code == 503


@pytest.mark.parametrize(
    ("way", "query", "status"),
    [
        ("staff", {"origin": "https://blog.net"}, 403),
        ("acme", {"origin": "https://blog.net"}, 403),
        ("staff", {"origin": "*"}, 400),
        ("staff", {"origin": ""}, 400),
        ("staff", {"site": "a\0"}, 400),
        ("staff", {"site": "other.org"}, 404),
        ("other", {}, 404),
    ],
)
def test_a_bad_link_is_refused(popup, provider, way, query, status):
    assert popup.open(way, **query).page.status_code == status


def test_an_sso_site_takes_its_staff_but_no_provider(popup, provider, news):
    set_rules(news, who_may_post="sso")

    assert (popup.open("acme").page.status_code, popup.open("staff").page.status_code) == (403, 200)


@pytest.mark.parametrize(("kind", "badge"), [("owner", "host"), ("moderator", "moderator")])
def test_staff_sign_in_to_the_widget_but_not_the_admin(popup, staff, news, kind, badge):
    email = staff(news, kind).account.email
    popup.open("staff").submit(username=email, password=PASSWORD)

    assert (popup.redeem().json()["user"]["badge"], popup.is_in_admin) == (badge, False)


def test_staff_in_the_admin_are_still_asked(popup, staff, news):
    session = staff(news, "owner").cookies["hubbub_session"].value
    popup.client.cookies.set("hubbub_session", session)

    assert popup.open("staff").code is None
    assert popup.submit().redeem().json()["user"]["badge"] == "host"


def test_staff_of_another_site_get_no_code(popup, staff, blog):
    theirs = staff(blog, "owner")
    popup.client.cookies.set("hubbub_session", theirs.cookies["hubbub_session"].value)
    popup.open("staff").submit(username=theirs.account.email, password=PASSWORD)

    assert popup.code is None
    assert "does not moderate this site" in popup.page.text


def test_a_role_lost_before_the_code_is_used_gives_nothing(popup, staff, news):
    popup.open("staff").submit(username=staff(news, "owner").account.email, password=PASSWORD)
    Role.objects.all().delete()

    assert popup.redeem().status_code == 404


def test_password_attempts_in_the_popup_are_limited(popup, staff, news):
    email = staff(news, "owner").account.email
    popup.open("staff")
    for _ in range(5):
        popup.submit(username=email, password="wrong")

    assert "Too many failed" in popup.submit(username=email, password=PASSWORD).page.text


def test_a_provider_is_read_from_the_environment(monkeypatch):
    for name in ("GITHUB_CLIENT_ID", "GITHUB_SECRET", "OURS_CLIENT_ID", "OURS_SECRET"):
        monkeypatch.setenv(f"HUBBUB_OAUTH_{name}", "x")

    assert read_provider("github")["provider"] == "github"
    with pytest.raises(ImproperlyConfigured, match="set HUBBUB_OAUTH_OURS_ISSUER"):
        read_provider("ours")
    with pytest.raises(ImproperlyConfigured, match="HUBBUB_OAUTH_GOOGLE_CLIENT_ID"):
        read_provider("google")
