import json
from argparse import ArgumentParser
from typing import Any

from core import commands
from core.refusals import Missing
from sites.actions import create_site
from sites.models import Account
from sites.origins import clean_site_name
from sites.snippets import comments_snippet


class Command(commands.Command):
    help = "Create a site, and print its snippet and SSO secret."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("site", help="a name like news.org, whose own origins are allowed")
        parser.add_argument(
            "--origin", action="append", default=[], metavar="URL", help="another allowed origin"
        )
        parser.add_argument("--owner", metavar="EMAIL", help="an existing account, to own the site")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *_: Any, **options: Any) -> None:
        site = create_site(
            name=clean_site_name(options["site"]),
            origins=options["origin"],
            owner=_get_account(options["owner"]) if options["owner"] else None,
        )
        snippet = comments_snippet(site.name)
        if options["json"]:
            facts = {"site": site.name, "sso_secret": site.sso_secret, "snippet": snippet}
            self.stdout.write(json.dumps(facts))
        else:
            self.stdout.write(
                f"Created {site.name}. Paste this where the comments belong:\n\n{snippet}\n\n"
                f"Allowed origins: {', '.join(site.origins) or 'none yet'}\n"
                f"SSO secret: {site.sso_secret}"
            )


def _get_account(email: str) -> Account:
    try:
        return Account.objects.get_by_natural_key(email)
    except Account.DoesNotExist:
        raise Missing("unknown_account", f"No account has the address {email}.") from None
