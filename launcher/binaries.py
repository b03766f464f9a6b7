"""conda-forge's builds of PostgreSQL and Redis, installed once for all of a user's data folders."""

import asyncio
import os
from pathlib import Path

from launcher import locks
from launcher.console import StartError, say

POSTGRES_VERSION = 18
REDIS_VERSION = 8


def get_program(name: str, postgres_version: int = POSTGRES_VERSION) -> str:
    cache = get_cache()
    prefix = cache / f"postgresql-{postgres_version}-redis-{REDIS_VERSION}"
    if not (prefix / "complete").exists():
        umask = os.umask(0o022)  # Under root, PostgreSQL runs as a user who must read these.
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with locks.take(cache / "lock"):
                if not (prefix / "complete").exists():
                    asyncio.run(install(prefix, postgres_version, downloads=cache / "downloads"))
                    (prefix / "complete").touch()
        except Exception as error:  # Rattler's errors have no base class of their own.
            raise StartError(
                f"Cannot install PostgreSQL and Redis in {cache} ({' '.join(str(error).split())}). "
                "Check the network and HUBBUB_CACHE_DIR, or set DATABASE_URL and REDIS_URL."
            ) from error
        finally:
            os.umask(umask)
    return str(prefix / "bin" / name)


def get_cache() -> Path:
    if chosen := os.environ.get("HUBBUB_CACHE_DIR"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        return Path("/var/cache/hubbub")  # Root's home is closed to PostgreSQL's user.
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "hubbub"


async def install(prefix: Path, postgres_version: int, *, downloads: Path) -> None:
    import rattler  # noqa: PLC0415 - large, and needed on a first start only

    say(f"Downloading PostgreSQL {postgres_version} and Redis {REDIS_VERSION} (55 MB, once)")
    records = await rattler.solve(
        ["conda-forge"],
        [f"postgresql {postgres_version}.*", f"redis-server {REDIS_VERSION}.*"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)
