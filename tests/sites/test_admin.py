import pytest
from django.forms.models import model_to_dict
from django.test import Client

from sites.actions import create_site
from sites.install_checks import record_widget_load
from sites.models import Account, Invitation, Role, Site

SITES = "/admin/sites/site/"
NEWCOMER = {"name": "Mo", "email": "Mo@Example.org", "password1": "q7!long-enough"}
NEWCOMER["password2"] = NEWCOMER["password1"]


@pytest.fixture
def owner(staff, news):
    return staff(news, "owner")


def invite(owner, kind="moderator"):
    form = {"act": "invite", "email": "mo@example.org", "kind": kind}
    page = owner.post(f"{SITES}news.org/team/", form, follow=True)
    link = f"/accounts/join/{Invitation.objects.get().key}"
    assert link in page.text
    return link


@pytest.mark.parametrize("page", ["set-up/", "change/", "team/", "preview/"])
def test_only_the_sites_owner_opens_its_pages(staff, news, blog, owner, page):
    others = staff(news, "moderator"), staff(blog, "owner"), Client()

    assert owner.get(f"{SITES}news.org/{page}").status_code == 200
    assert all(other.get(f"{SITES}news.org/{page}").status_code != 200 for other in others)


def test_set_up_shows_the_snippet_as_text(owner):
    page = owner.get(f"{SITES}news.org/set-up/").text

    assert "&lt;hubbub-comments site=&quot;news.org&quot;&gt;" in page


def test_operator_names_a_site(staff):
    response = staff(None, "operator").post(f"{SITES}add/", {"name": " Shop.Example "})

    assert response.url == f"{SITES}shop.example/set-up/"
    assert "https://www.shop.example" in Site.objects.get().origins


def test_someone_who_signed_up_gets_a_generated_name(staff, settings):
    newcomer = staff(None, "owner")
    form = {"name": "bank.example", "title": "Mine", "origins": "HTTPS://Mine.example:443/blog/"}
    assert newcomer.post(f"{SITES}add/", form).status_code == 403

    settings.SIGNUP_ENABLED = True
    newcomer.post(f"{SITES}add/", form)

    site = Role.objects.get(account=newcomer.account, kind="owner").site
    assert site.name.startswith("site-")
    assert site.origins == ["https://mine.example"]


def test_owner_edits_rules_and_a_bad_origin_changes_nothing(owner, news):
    form = {name: value for name, value in model_to_dict(news).items() if value is not False}
    form |= {"origins": "https://a.example, b.example\r\n\r\n", "posts_per_minute": 99}

    refused = owner.post(f"{SITES}news.org/change/", {**form, "origins": "ftp://a.example"})
    assert "is not an origin" in refused.text
    assert Site.objects.get().posts_per_minute == 20

    owner.post(f"{SITES}news.org/change/", form)
    news.refresh_from_db()
    assert (news.origins, news.posts_per_minute) == (["https://a.example", "https://b.example"], 99)


def test_secret_cannot_be_guessed_through_a_filter(owner):
    assert owner.get(f"{SITES}?sso_secret__startswith=a").status_code == 400


def test_install_check_shows_sightings_and_allows_a_refused_origin(owner, anon, news, wait_for):
    def try_staging():
        body = {"site": "news.org", "name": "Gus"}
        return anon.post("/sessions", json=body, headers={"Origin": "https://staging.example"})

    record_widget_load("news.org", "news.org/<b>post", "https://news.org")
    assert try_staging().status_code == 403
    wait_for(lambda: "Refused" in owner.get(f"{SITES}news.org/set-up/").text)
    assert "news.org/&lt;b&gt;post" in owner.get(f"{SITES}news.org/set-up/").text

    owner.post(f"{SITES}news.org/set-up/", {"act": "allow", "origin": "https://staging.example"})

    assert try_staging().status_code == 201


def test_owner_replaces_the_secret(owner, news):
    page = owner.post(f"{SITES}news.org/set-up/", {"act": "rotate"}, follow=True).text

    assert Site.objects.get().sso_secret in page
    assert news.sso_secret not in page


def test_invitation_works_once_and_needs_no_mail(owner, mailoutbox):
    link, mo = invite(owner), Client()

    assert mo.post(link, NEWCOMER).url == "/admin/"

    assert Role.objects.get(account__email="mo@example.org").kind == "moderator"
    assert mo.get("/admin/").status_code == 200
    assert Client().post(link, {**NEWCOMER, "email": "eve@example.org"}).status_code == 404
    assert mailoutbox == []


def test_invitation_is_mailed_when_it_can_be(owner, settings, mailoutbox):
    settings.MAIL_ENABLED = True

    link = invite(owner)

    assert [(mail.to, link in mail.body) for mail in mailoutbox] == [(["mo@example.org"], True)]


def test_invitation_cannot_take_over_an_account(owner, staff, blog):
    victim = staff(blog, "owner").account

    response = Client().post(invite(owner), {**NEWCOMER, "email": victim.email.upper()})

    assert "already exists" in response.text
    assert Account.objects.get(pk=victim.pk).password == victim.password


def test_signed_in_account_joins_and_an_owner_is_never_demoted(owner, staff, blog):
    tom = staff(blog, "moderator")

    tom.post(invite(owner))
    owner.post(invite(owner))

    roles = Role.objects.filter(site="news.org").values_list("account", "kind")
    assert set(roles) == {(owner.account.pk, "owner"), (tom.account.pk, "moderator")}


def test_owner_dismisses_only_her_own_team_and_not_its_last_owner(owner, staff, news, blog):
    people = [staff(news, "moderator"), staff(blog, "moderator"), owner]

    for person in people:
        form = {"act": "dismiss", "id": person.account.roles.get().pk}
        owner.post(f"{SITES}news.org/team/", form)

    assert [person.account.roles.count() for person in people] == [0, 1, 1]


def test_only_the_operator_manages_accounts(owner, staff):
    operator = staff(None, "operator")
    pages = ["", "add/", f"{owner.account.pk}/change/", f"{owner.account.pk}/password/"]

    assert {operator.get(f"/admin/sites/account/{page}").status_code for page in pages} == {200}
    assert {owner.get(f"/admin/sites/account/{page}").status_code for page in pages} <= {403, 404}


def test_a_title_cannot_pass_for_another_site_in_a_menu(staff, news):
    lookalike = create_site(title="news.org")

    page = staff(None, "operator").get("/admin/transfer/importjob/add/").text

    assert f">{lookalike.name} (news.org)</option>" in page
