"""Settings read only the environment. This fills in what the operator left unset."""

import os

from hubbub import DEFAULT_PUBLIC_URL
from launcher.console import StartError
from launcher.folder import DataFolder
from launcher.services import SERVICES, Service


def fill_environment(folder: DataFolder) -> list[Service]:
    """Return the embedded services that the environment now points at."""
    os.environ["HUBBUB_DATA_DIR"] = str(folder.path)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hubbub.settings")
    if not os.environ.get("HUBBUB_SECRET_KEY"):
        os.environ["HUBBUB_SECRET_KEY"] = folder.get_secret_key()
    if not os.environ.get("HUBBUB_PUBLIC_URL"):
        # The URL that `up` was last given, or else the address that it last listened on.
        known = folder.read("public_url") or folder.read("local_url")
        os.environ["HUBBUB_PUBLIC_URL"] = known or DEFAULT_PUBLIC_URL
    services = [kind(folder) for kind in SERVICES]
    for service in services:
        if not os.environ.get(service.variable):
            os.environ[service.variable] = service.url
        elif os.environ[service.variable].partition("://")[0] not in service.schemes:
            raise StartError(
                f"{service.variable} must start with {service.schemes[0]}://. "
                f"Leave it unset to use the embedded {service.title}."
            )
    return [service for service in services if os.environ[service.variable] == service.url]
