"""The data folder: one install's database, secret key, static files and locks."""

import hashlib
import os
import re
import secrets
from pathlib import Path
from typing import Self

from launcher import locks
from launcher.console import StartError

# A socket's path holds 104 bytes, of which we add 23, and it has to survive inside a URL.
FITS_A_SOCKET = re.compile(r"[\w./-]{1,80}", re.ASCII)


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.path / "locks").mkdir(mode=0o700, exist_ok=True)
            self.lock("folder").touch()
        except OSError as error:
            raise StartError(
                f"Cannot keep data in {self.path} ({error.strerror}). "
                "Set HUBBUB_DATA_DIR to a folder that you own."
            ) from error

    @classmethod
    def from_environment(cls) -> Self:
        shared = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share")
        return cls(Path(os.environ.get("HUBBUB_DATA_DIR") or shared / "hubbub"))

    def lock(self, name: str) -> Path:
        return self.path / "locks" / name

    def read(self, name: str) -> str | None:
        file = self.path / name
        return file.read_text().strip() if file.exists() else None

    def write(self, name: str, value: str) -> None:
        """Keep a small value for the owner's eyes. A crash leaves the old value or the new."""
        draft = self.path / f"{name}.{os.getpid()}"
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            file.write(f"{value}\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path / name)

    def get_secret_key(self) -> str:
        with locks.take(self.lock("folder")):
            if not (key := self.read("secret_key")):
                self.write("secret_key", key := secrets.token_urlsafe(50))
        return key

    def get_short_path(self) -> Path:
        """The folder under a name that a socket's address can hold."""
        if FITS_A_SOCKET.fullmatch(str(self.path)):
            return self.path
        links = Path(f"/tmp/hubbub-{os.geteuid()}")  # noqa: S108 - its owner is checked below
        links.mkdir(mode=0o700, exist_ok=True)
        if links.lstat().st_uid != os.geteuid():
            raise StartError(
                f"{links} belongs to another user. Remove it, or shorten HUBBUB_DATA_DIR."
            )
        link = links / hashlib.sha256(bytes(self.path)).hexdigest()[:16]
        with locks.take(self.lock("folder")):
            if not link.is_symlink():
                link.symlink_to(self.path)
        return link
