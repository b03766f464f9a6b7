import pytest
from allauth.account.models import EmailAddress
from django.test import Client, override_settings

from signin.staff import is_confirmed
from sites.invitations import get_link, invite
from sites.models import Account
from tests.cast import PASSWORD

NEW = "a new long password"
SIGN_UP = {"name": "Nia", "email": "Nia@example.org", "password1": NEW, "password2": NEW}


@pytest.fixture
def owner(staff, news):
    return staff(news, "owner")


def can_log_in(email, password, address="127.0.0.1"):
    client = Client(REMOTE_ADDR=address)
    client.post("/admin/login/", {"username": email, "password": password})
    return client.get("/admin/").status_code == 200


def test_login_takes_the_address_in_any_case(owner):
    assert can_log_in(f" {owner.account.email.upper()} ", PASSWORD)
    assert not can_log_in(owner.account.email, "wrong")
    assert not can_log_in("a\0@example.org", PASSWORD)


def test_an_inactive_account_cannot_log_in(owner):
    Account.objects.update(is_active=False)

    assert not can_log_in(owner.account.email, PASSWORD)


def test_attempts_are_limited_per_account_from_any_address(owner, staff, blog):
    for number in range(5):
        can_log_in(owner.account.email, "wrong", f"127.0.1.{number}")

    assert not can_log_in(owner.account.email, PASSWORD)
    assert can_log_in(staff(blog, "owner").account.email, PASSWORD)


def test_attempts_are_limited_per_address_on_any_account(owner):
    for number in range(10):
        can_log_in(f"guess{number}@example.org", "wrong")

    assert not can_log_in(owner.account.email, PASSWORD)
    assert can_log_in(owner.account.email, PASSWORD, "127.0.0.2")


def test_changing_a_password_takes_the_old_one(owner):
    def change(old):
        fields = {"oldpassword": old, "password1": NEW, "password2": NEW}
        owner.post("/admin/password_change/", fields)
        return can_log_in(owner.account.email, NEW)

    assert (change("wrong"), change(PASSWORD)) == (False, True)
    assert owner.get("/admin/").status_code == 200
    assert Client().get("/admin/password_change/").url.startswith("/admin/login/")


def test_a_reset_link_works_once_and_ends_other_sessions(owner, mailbox, settings):
    client = Client()
    client.post("/accounts/reset/", {"email": owner.account.email}, HTTP_HOST="localhost:1")
    [link] = mailbox[0].links
    client.post(client.get(link).url, {"password1": NEW, "password2": NEW})

    assert link.startswith(f"{settings.PUBLIC_ORIGIN}/accounts/reset/")
    assert can_log_in(owner.account.email, NEW)
    assert owner.get("/admin/").status_code == 302
    assert "has been used" in Client().get(link, follow=True).text


def test_a_reset_answers_alike_and_mails_no_unknown_or_former_address(owner, mailbox):
    EmailAddress.objects.create(user=owner.account, email="former@example.org", verified=True)
    emails = ("nobody@example.org", "former@example.org", owner.account.email)

    assert len({Client().post("/accounts/reset/", {"email": each}).url for each in emails}) == 1
    assert [mail.recipients for mail in mailbox] == [[owner.account.email]]


@pytest.mark.parametrize("key", ["zzzzzzzzzzzz-x", "0-x", "1-set-password"])
def test_a_made_up_reset_link_is_refused(key):
    assert "has been used" in Client().get(f"/accounts/reset/{key}/", follow=True).text


def test_with_no_mail_server_the_reset_page_says_why(owner):
    assert "no mail server" in Client().post("/accounts/reset/", {"email": "a@example.org"}).text


def test_sign_up_is_off_by_default():
    assert "Sign-up is closed" in Client().post("/accounts/signup/", SIGN_UP).text
    assert "Create an account" not in Client().get("/admin/login/").text
    assert not Account.objects.exists()


def test_someone_signs_up_sees_no_site_and_confirms_their_address(settings, mailbox, news):
    settings.SIGNUP_ENABLED = True
    client = Client()
    assert "Create an account" in client.get("/admin/login/").text

    client.post("/accounts/signup/", SIGN_UP | {"is_superuser": "on"})
    account = Account.objects.get()

    assert (account.name, account.email, account.is_superuser) == ("Nia", "nia@example.org", False)
    assert "news.org" not in client.get("/admin/sites/site/").text
    assert "Confirm" in client.get(mailbox[0].links[0]).text
    assert not is_confirmed(account)
    client.post(mailbox[0].links[0])
    assert is_confirmed(account)


def test_sign_up_refuses_a_taken_address_and_a_weak_password(settings, owner):
    settings.SIGNUP_ENABLED = True
    for fields in ({"email": owner.account.email.upper()}, {"password1": "1", "password2": "1"}):
        assert Client().post("/accounts/signup/", SIGN_UP | fields).context["form"].errors

    assert Account.objects.count() == 1


def test_sign_up_outlives_a_dead_mail_server(settings, mailbox, dead_port):
    settings.SIGNUP_ENABLED, settings.EMAIL_PORT = True, dead_port

    assert "could not be sent" in Client().post("/accounts/signup/", SIGN_UP, follow=True).text
    assert can_log_in("nia@example.org", NEW)


@pytest.fixture(params=["signs up", "is invited"])
def squatter(request, settings, news):
    """Has opened an account under Nia's address."""
    settings.SIGNUP_ENABLED = True
    link = get_link(invite(site=news, email="eve@example.org", kind="moderator"))
    client, passwords = Client(), {"password1": PASSWORD, "password2": PASSWORD}
    client.post("/accounts/signup/" if request.param == "signs up" else link, SIGN_UP | passwords)
    assert client.get("/admin/").status_code == 200
    return client


def test_a_squatter_gains_no_invitation_that_names_the_address(squatter, blog):
    invite(site=blog, email="nia@example.org", kind="owner")

    assert squatter.get("/admin/sites/site/blog.net/team/").status_code == 404
    assert not is_confirmed(Account.objects.get())


def test_the_real_owner_of_an_address_takes_it_back_by_mail(squatter, mailbox):
    nia = Client()
    assert "reset the password" in nia.post("/accounts/signup/", SIGN_UP).text

    nia.post("/accounts/reset/", {"email": "nia@example.org"})
    nia.post(nia.get(mailbox[-1].links[0]).url, {"password1": NEW, "password2": NEW})

    assert can_log_in("nia@example.org", NEW)
    assert not can_log_in("nia@example.org", PASSWORD)
    assert squatter.get("/admin/").status_code == 302


def test_the_operator_frees_an_address_by_changing_it(squatter, staff):
    fields = {"email": "eve@example.org", "roles-TOTAL_FORMS": 0, "roles-INITIAL_FORMS": 0}
    url = f"/admin/sites/account/{Account.objects.get().pk}/change/"
    staff(None, "operator").post(url, fields)

    Client().post("/accounts/signup/", SIGN_UP)

    assert can_log_in("nia@example.org", NEW)


def test_while_redis_is_away_login_says_so_and_open_sessions_go_on(owner, dead_port):
    fields = {"username": owner.account.email, "password": PASSWORD}
    with override_settings(REDIS_URLS=[f"redis://127.0.0.1:{dead_port}"]):
        response = Client().post("/admin/login/", fields, headers={"Accept": "text/html"})
        assert owner.get("/admin/moderation/queue/").status_code == 200

    assert response.status_code == 503
    assert "Redis is not answering" in response.text
