"""The base of Hubbub's management commands."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError

from core.outages import OUTAGES, refuse_outage
from core.refusals import Refusal


class Command(BaseCommand):
    """Reports a refusal or an outage in one line, with no traceback."""

    requires_system_checks = ()

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.detail) from refusal
        except OUTAGES as error:
            raise CommandError(refuse_outage(error).detail) from error
