import secrets
from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from core import commands
from core.urls import public_url
from hubbub.checks import check_redis, check_secret_key, list_warnings
from hubbub.database import migrate
from hubbub.runtime.console import say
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
        password = self.set_up(demo=demo)
        lines = [("Admin:", public_url("/admin/")), ("API:", public_url("/api/docs"))]
        if password:
            lines += [
                ("E-mail:", ADMIN_EMAIL),
                ("Password:", f"{password}  (shown only this once)"),
            ]
        self.stdout.write("\n".join(["", *(f"  {name:<11}{text}" for name, text in lines), "\n"]))

    @transaction.atomic
    def set_up(self, *, demo: bool) -> str | None:
        """On a first start, make the operator and return their password."""
        if Account.objects.filter(is_superuser=True).exists():
            return None
        password = secrets.token_hex(10)
        Account.objects.create_superuser(ADMIN_EMAIL, password, name="Admin")
        return password
