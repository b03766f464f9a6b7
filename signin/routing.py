"""How a site lets readers sign in. A hot route, since every viewer of a show asks."""

import msgspec
from django.conf import settings

from core.db.postgres import fetch
from core.hot import Request, Response, get, json_response
from core.http.schema import Operation
from core.text import clean_text
from signin.providers import get_provider_names
from sites.access import no_such_site, site_key
from sites.models.rules import Rules


class SignInProvider(msgspec.Struct):
    id: str
    name: str


class WaysToSignIn(msgspec.Struct):
    guests: bool
    email: bool
    providers: list[SignInProvider]
    mail: bool
    max_length: int


async def describe_site(request: Request, name: str) -> Response:
    key = site_key(name)
    sql = "SELECT who_may_post, max_length FROM sites_site WHERE name = %s"
    if clean_text(key) != key or not (rows := await fetch(sql, [key])):
        raise no_such_site(name)
    [(who, max_length)] = rows
    takes_members = who != Rules.Who.SSO
    ways = WaysToSignIn(
        guests=who == Rules.Who.ANYONE,
        email=takes_members and settings.MAIL_ENABLED,
        providers=[SignInProvider(*each) for each in get_provider_names().items() if takes_members],
        mail=settings.MAIL_ENABLED,
        max_length=max_length,
    )
    return json_response(ways, headers={"Cache-Control": "max-age=0, s-maxage=5"})


routes = [
    get(
        "/sites/{name}",
        describe_site,
        Operation("How readers may sign in to a site.", {200: WaysToSignIn}),
    )
]
