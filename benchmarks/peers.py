"""Running the products that Hubbub is measured beside, each in a scratch folder."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from benchmarks.harness import ROOT, free_port, serving

ISSO_RELEASE = "isso==0.14.0"
ISSO_ENVIRONMENT = ROOT / "build" / "isso"


@dataclass(frozen=True)
class Peer:
    port: int
    folder: Path
    process: psutil.Process

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def find_program(name: str, package: str) -> str:
    if found := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin"):
        return found
    raise SystemExit(f"{name} is missing. On Debian: apt-get install {package}")


@contextmanager
def nginx(locations: str, *, modules: str = "", files_per_worker: int = 19_000) -> Iterator[Peer]:
    """One nginx process, whose root is the peer's folder."""
    program, port = find_program("nginx", "nginx"), free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (folder / "nginx.conf").write_text(
            f"""{modules}
            daemon off; master_process off; pid {folder}/pid; error_log stderr error;
            worker_rlimit_nofile {files_per_worker};
            events {{ worker_connections {files_per_worker}; }}
            http {{
              {" ".join(f"{kind}_temp_path {folder}/{kind};" for kind in temporary)}
              access_log off; keepalive_requests 1000000; open_file_cache max=10;
              server {{ listen 127.0.0.1:{port} backlog=4096; root {folder}; {locations} }}
            }}"""
        )
        command = [program, "-e", "stderr", "-c", str(folder / "nginx.conf")]
        with serving(command, f"http://127.0.0.1:{port}/nginx.conf") as process:
            yield Peer(port, folder, process)


def isso_command(folder: Path, port: int = 0) -> list[str]:
    """Isso, set up to keep its database in the folder. It is installed at first use."""
    program = ISSO_ENVIRONMENT / "bin" / "isso"
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", ISSO_ENVIRONMENT], check=True)
        subprocess.run([program.with_name("pip"), "install", "-q", ISSO_RELEASE], check=True)
    (folder / "isso.cfg").write_text(
        f"[general]\ndbpath = {folder}/isso.db\nhost = http://127.0.0.1:{port}\n"
        f"[server]\nlisten = http://127.0.0.1:{port}\n"
    )
    return [str(program), "-c", str(folder / "isso.cfg")]


@contextmanager
def isso(disqus_file: Path) -> Iterator[Peer]:
    port = free_port()
    with tempfile.TemporaryDirectory() as name:
        command = isso_command(Path(name), port)
        subprocess.run(
            [*command, "import", "--empty-id", "-t", "disqus", disqus_file],
            check=True,
            capture_output=True,
        )
        ready = f"http://127.0.0.1:{port}/info"
        with serving([*command, "run"], ready, stderr=subprocess.DEVNULL) as process:
            yield Peer(port, Path(name), process)


@contextmanager
def remark42(program: Path, disqus_file: Path) -> Iterator[Peer]:
    """Its site is named "remark"."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    shared = [f"--url={url}", "--secret=benchmark", "--admin-passwd=benchmark"]
    with tempfile.TemporaryDirectory() as name:
        command = [
            str(program.resolve()),
            "server",
            "--address=127.0.0.1",
            f"--port={port}",
            *shared,
        ]
        options = {"cwd": name, "stderr": subprocess.DEVNULL, "env": {"GOMAXPROCS": "1"}}
        with serving(command, f"{url}/ping", **options) as process:
            with httpx.Client(auth=("admin", "benchmark"), trust_env=False, timeout=900) as admin:
                admin.post(
                    f"{url}/api/v1/admin/import?site=remark&provider=disqus",
                    content=disqus_file.read_bytes(),
                ).raise_for_status()
                admin.get(f"{url}/api/v1/admin/wait?site=remark&timeout=15m").raise_for_status()
            yield Peer(port, Path(name), process)
