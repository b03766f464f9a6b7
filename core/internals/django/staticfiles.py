"""Where Django's finders look for static files."""

from pathlib import Path

from django.contrib.staticfiles.finders import get_finders


def list_static_folders() -> list[Path]:
    """In the order in which Django searches them."""
    return [
        Path(storage.location)
        for finder in get_finders()
        for storage in finder.storages.values()  # type: ignore[attr-defined]
    ]
