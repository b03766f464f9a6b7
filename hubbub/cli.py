"""The `hubbub` command: Django's commands, with the data folder's settings and services."""

import sys

from django.core.management import execute_from_command_line

from hubbub.runtime.console import StartError
from hubbub.runtime.environment import fill_environment
from hubbub.runtime.folder import DataFolder
from hubbub.runtime.keeper import running

NEED_NO_SERVICES = {"help", "version", "--version", "check", "collectstatic", "spectacular"}


def main() -> None:
    name = "help" if {"-h", "--help"} & set(sys.argv) or not sys.argv[1:] else sys.argv[1]
    try:
        services = fill_environment(DataFolder.from_environment())
        with running([] if name in NEED_NO_SERVICES else services):
            execute_from_command_line()
    except StartError as error:
        sys.exit(str(error))
