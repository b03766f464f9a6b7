import secrets
from argparse import ArgumentParser
from typing import Any

from django.db import transaction
from django.db.models import Q

from core import commands
from core.http.urls import public_url
from demo.actions import create_demo, has_demo
from launcher.checks import check_redis, check_secret_key, is_local, list_warnings
from launcher.console import say
from launcher.database import migrate, taking_turns
from sites.models import Account

ADMIN_EMAIL = "admin@localhost"


class Command(commands.Command):
    help = "Check the services and apply migrations. `up` does this before it serves."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--admin", action="store_true", help="make an operator, if none exists")
        parser.add_argument("--demo", action="store_true", help="with that operator, make a demo")

    def handle(self, *_: Any, admin: bool, demo: bool, **__: Any) -> None:
        check_secret_key()
        check_redis()
        migrate()
        if not admin:
            return
        for warning in list_warnings():
            say(f"Warning: {warning}")
        with taking_turns():
            password = set_up(demo=demo and is_local())
        paths = {"Demo": "/demo/", "Live demo": "/demo/live"} if has_demo() else {}
        paths |= {"API": "/api/docs", "Admin": "/admin/"}
        facts = {name: public_url(path) for name, path in paths.items()}
        if password:
            facts |= {"E-mail": ADMIN_EMAIL, "Password": f"{password}  (shown only this once)"}
        lines = (f"  {name + ':':<12}{fact}\n" for name, fact in facts.items())
        self.stdout.write(f"\n{''.join(lines)}\n")


@transaction.atomic
def set_up(*, demo: bool) -> str | None:
    """On a first start, make the operator and return their password."""
    if Account.objects.filter(Q(is_superuser=True) | Q(email=ADMIN_EMAIL)).exists():
        return None
    password = secrets.token_hex(10)
    operator = Account.objects.create_superuser(ADMIN_EMAIL, password, name="Admin")
    if demo and not has_demo():
        create_demo(owner=operator)
    return password
