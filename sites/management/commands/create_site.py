import json
from argparse import ArgumentParser
from typing import Any

from core import commands
from core.refusals import BadInput
from sites.actions import create_site
from sites.forms import InvitationForm
from sites.invitations import get_link, invite
from sites.models import Role
from sites.origins import clean_site_name
from sites.snippets import comments_snippet


class Command(commands.Command):
    help = "Create a site, and print its snippet and SSO secret."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("site", help="a name like news.org, whose own origins are allowed")
        parser.add_argument(
            "--origin", action="append", default=[], metavar="URL", help="another allowed origin"
        )
        parser.add_argument("--owner", metavar="EMAIL", help="also print an invitation to own it")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *_: Any, **options: Any) -> None:
        # An invitation and not a role, since anyone can open an account under any address.
        owner = InvitationForm({"email": options["owner"], "kind": Role.Kind.OWNER})
        if options["owner"] and not owner.is_valid():
            raise BadInput("bad_email", f"{options['owner']!r} is not an e-mail address.")
        site = create_site(name=clean_site_name(options["site"]), origins=options["origin"])
        snippet = comments_snippet(site.name)
        facts = {"site": site.name, "sso_secret": site.sso_secret, "snippet": snippet}
        text = (
            f"Created {site.name}. Paste this where the comments belong:\n\n{snippet}\n\n"
            f"Allowed origins: {', '.join(site.origins) or 'none yet'}\n"
            f"SSO secret: {site.sso_secret}"
        )
        if options["owner"]:
            facts["invitation"] = get_link(invite(site=site, **owner.cleaned_data))
            text += f"\nSend this link to its owner: {facts['invitation']}"
        self.stdout.write(json.dumps(facts) if options["json"] else text)
