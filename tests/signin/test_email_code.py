import pytest
from django.core.cache import cache
from hypothesis import given
from hypothesis import strategies as st

from core.redis import get_redis
from sites.models import Account, Commenter
from tests.cast import set_rules


@pytest.fixture
def ask(anon, news, mailbox):
    def send(email="eve@example.org", site=news, headers=None, **body):
        body = {"site": site.name, "email": email, "name": "Eve", **body}
        return anon.post("/sessions/email", json=body, headers=headers)

    return send


@pytest.fixture
def redeem(anon, news, mailbox):
    def send(asked, code=None, site=news):
        body = {"site": site.name, "ticket": asked.json()["ticket"], "code": code or mailbox.code}
        return anon.post("/sessions/code", json=body)

    return send


def test_a_mailed_code_signs_in_once_and_shows_no_address(ask, redeem, mailbox):
    asked = ask()
    first, again = redeem(asked), redeem(asked)

    assert (mailbox[0].recipients, mailbox[0]["Subject"]) == (
        ["eve@example.org"],
        "Your code for The News",
    )
    assert (first.status_code, first.json()["user"]["badge"]) == (201, "member")
    assert "example.org" not in first.text
    assert (again.status_code, again.json()["code"]) == (400, "wrong_code")
    assert not Account.objects.exists()


def test_nobody_exists_until_the_code_is_right(ask, redeem):
    assert redeem(ask(), "no digits").status_code == 400
    assert not Commenter.objects.exists()


def test_an_address_is_one_person_per_site_however_typed(ask, redeem, blog, person, news):
    claimed = person(news, "Mallory", email="eve@example.org").commenter.id
    first = redeem(ask()).json()["user"]
    second = redeem(ask(" EVE@Example.org ", name="Eve B.")).json()["user"]
    elsewhere = redeem(ask(site=blog), site=blog).json()["user"]

    assert (second["id"], second["name"]) == (first["id"], "Eve B.")
    assert len({claimed, first["id"], elsewhere["id"]}) == 3


@pytest.mark.parametrize("digits", ["0123456789", "０１２３４５６７８９", "٠١٢٣٤٥٦٧٨٩"])
def test_a_code_is_read_as_people_type_it(ask, redeem, mailbox, digits):
    asked = ask()
    typed = mailbox.code.translate(str.maketrans("0123456789\xa0", f"{digits}-"))

    assert redeem(asked, f" {typed}\n").status_code == 201


def test_a_code_is_good_only_with_its_site_and_ticket(ask, redeem, blog, mailbox):
    other, asked = ask("other@example.org"), ask()

    assert redeem(asked, site=blog).status_code == 400
    assert redeem(other).status_code == 400
    assert redeem(asked).status_code == 201


def test_a_code_lasts_ten_minutes(ask):
    key = cache.make_key(f"code:news.org:{ask().json()['ticket']}")

    assert 590 < get_redis().ttl(key) <= 600


def test_five_wrong_codes_spend_the_ticket(ask, redeem):
    asked = ask()

    assert [redeem(asked, "1").status_code for _ in range(5)] == [400] * 5
    assert redeem(asked).json()["code"] == "too_many_tries"


def test_a_mailbox_gets_five_codes_an_hour_from_all_sites(ask, blog, mailbox):
    statuses = [ask(f"eve+{number}@example.org").status_code for number in range(5)]
    refused = ask(site=blog)

    assert (statuses, refused.status_code, len(mailbox)) == ([202] * 5, 429, 5)
    assert int(refused.headers["Retry-After"]) > 3000


@pytest.mark.parametrize(
    "email",
    ["eve", "a@example.org\nBcc: b@example.org", "a@example.org, b@example.org", "a\0@b.org"],
)
def test_a_bad_address_is_refused(ask, mailbox, email):
    assert (ask(email).status_code, mailbox) == (400, [])


def test_any_address_gets_an_answer_and_never_an_error(ask, mailbox):
    @given(st.text(max_size=12), st.text(max_size=12))
    def check(local, domain):
        assert ask(f"{local}@{domain}.org").status_code in {202, 400, 429}

    check()


def test_the_sites_rules_apply(ask, news, lia, mailbox):
    assert ask(name="LIA").json()["code"] == "name_taken"
    assert ask(headers={"Origin": "https://blog.net"}).json()["code"] == "wrong_origin"
    set_rules(news, who_may_post="sso")
    assert ask().json()["code"] == "sign_in_required"
    assert mailbox == []


def test_a_title_stays_text_in_the_mail(ask, news, mailbox):
    set_rules(news, title="Tom & <Jerry>\nBcc: x@example.org")
    ask()

    assert mailbox[0]["Subject"] == "Your code for Tom & <Jerry> Bcc: x@example.org"
    assert mailbox[0].recipients == ["eve@example.org"]


def test_the_mail_speaks_the_widgets_language(ask, mailbox):
    ask(language="de")

    assert mailbox[0]["Subject"] == "Ihr Code für The News"


def test_trouble_with_the_mail_server_is_told(ask, mailbox, settings, dead_port):
    mailbox.refusals["eve@example.org"] = "550 No such user"
    assert ask().json()["code"] == "bad_email"

    settings.EMAIL_PORT = dead_port
    assert (ask().status_code, ask().json()["code"]) == (503, "mail_failed")


def test_with_no_mail_server_it_is_neither_offered_nor_done(ask, anon, settings):
    assert anon.get("/sites/news.org").json()["email"] is True
    settings.MAIL_ENABLED = False

    assert anon.get("/sites/news.org").json()["email"] is False
    assert (ask().status_code, ask().json()["code"]) == (403, "no_mail")


def test_a_site_lists_the_ways_that_its_rules_allow(anon, news, mailbox, provider):
    def ways(who):
        set_rules(news, who_may_post=who)
        found = anon.get("/sites/News.org").json()
        return found["guests"], found["email"], found["providers"]

    acme = [{"id": "acme", "name": "Acme"}]
    assert ways("anyone") == (True, True, acme)
    assert ways("members") == (False, True, acme)
    assert ways("sso") == (False, False, [])
    assert anon.get("/sites/other.org").status_code == 404
    assert anon.get("/sites/a%00b").status_code in {400, 404}
