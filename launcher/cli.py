"""The `hubbub` command: Django's commands, with the data folder's settings and services."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands

from launcher.console import StartError
from launcher.database import check_database, migrate
from launcher.environment import fill_environment
from launcher.folder import DataFolder
from launcher.management.commands import up
from launcher.service_manager import running

NEED_NO_DATABASE = {"check", "diffsettings", "spectacular"}
NEED_NO_TABLES = {
    *("dbshell", "makemigrations", "migrate", "showmigrations", "sqlmigrate"),
    *("backup", "prepare", "restore"),
}


def main() -> None:
    os.umask(0o077)  # What Hubbub writes holds personal data or secrets.
    try:
        run(sys.argv[1] if sys.argv[1:] else "help")
    except (StartError, ImproperlyConfigured, CommandError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")


def run(name: str) -> None:
    if name == "up":
        up.Command().run_from_argv(sys.argv)
        return
    services = fill_environment(DataFolder.from_environment())
    django.setup()
    if name not in get_commands() or name in NEED_NO_DATABASE or {"-h", "--help"} & set(sys.argv):
        execute_from_command_line()
        return
    with running(services):
        check_database()
        if name not in NEED_NO_TABLES:
            migrate()
        execute_from_command_line()
