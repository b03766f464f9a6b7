import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from sites.models import Role, Site


def create_site(*arguments):
    return json.loads(call_output("create_site", *arguments, "--json"))


def call_output(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def test_site_allows_its_own_origins_and_those_given(settings):
    answer = create_site("News.org", "--origin", "http://LOCALHOST:3000/a", "--origin", "bücher.de")

    site = Site.objects.get()
    assert answer == {
        "site": "news.org",
        "sso_secret": site.sso_secret,
        "snippet": f'<script type="module" src="{settings.PUBLIC_URL}/embed.js"></script>\n'
        '<hubbub-comments site="news.org"></hubbub-comments>',
    }
    assert site.origins == [
        "https://news.org",
        "https://www.news.org",
        "http://news.org",
        "http://www.news.org",
        "http://localhost:3000",
        "https://xn--bcher-kva.de",
    ]


def test_the_owner_is_whoever_gets_the_link_and_not_whoever_has_the_address(staff):
    squatter, owner = staff(None, "owner"), staff(None, "owner")

    owner.post(create_site("news.org", "--owner", squatter.account.email)["invitation"])

    assert list(Role.objects.values_list("account", "kind")) == [(owner.account.pk, "owner")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["news.org"], "already a site"),
        ([""], "not a site name"),
        (["a b"], "not a site name"),
        (["https://a.example/"], "not a site name"),
        (["a.example", "--origin", "https://a.example:x"], "not an origin"),
        (["a.example", "--origin", "*"], "not an origin"),
        (["a.example", "--owner", "nobody"], "not an e-mail address"),
    ],
)
def test_bad_input_names_the_cause_and_changes_nothing(news, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        create_site(*arguments)

    assert list(Site.objects.all()) == [news]
