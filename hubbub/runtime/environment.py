"""Settings read only the environment. This fills in what the operator left unset."""

import os

from hubbub.runtime.folder import DataFolder
from hubbub.runtime.services import SERVICES, Service

DEFAULT_PUBLIC_URL = "http://127.0.0.1:8000"


def fill_environment(folder: DataFolder) -> list[Service]:
    """Return the embedded services that the environment now points at."""
    os.environ["HUBBUB_DATA_DIR"] = str(folder.path)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hubbub.settings")
    if not os.environ.get("HUBBUB_SECRET_KEY"):
        os.environ["HUBBUB_SECRET_KEY"] = folder.get_secret_key()
    if not os.environ.get("HUBBUB_PUBLIC_URL"):
        os.environ["HUBBUB_PUBLIC_URL"] = folder.read("public_url") or DEFAULT_PUBLIC_URL
    services = [kind(folder) for kind in SERVICES]
    for service in services:
        if not os.environ.get(service.variable):
            os.environ[service.variable] = service.url
    return [service for service in services if os.environ[service.variable] == service.url]
