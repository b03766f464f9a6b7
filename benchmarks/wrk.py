"""HTTP load from wrk, with every answer checked."""

import json
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.harness import LOAD_CORE
from benchmarks.peers import find_program

BROWSER = {
    "User-Agent": "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0 Safari/537.36",
    "Accept": "*/*",
    "Accept-Encoding": "gzip, deflate, br, zstd",
    "Accept-Language": "en-GB,en;q=0.9",
    "Sec-Fetch-Dest": "empty",
    "Sec-Fetch-Mode": "cors",
    "Sec-Fetch-Site": "cross-site",
}


@dataclass(frozen=True)
class Load:
    answered: int
    seconds: float
    p99_ms: float

    @property
    def rate(self) -> float:
        return self.answered / self.seconds


def request(
    path: str,
    *,
    origin: str = "https://news.org",
    body: object = None,
    headers: Mapping[str, str] | None = None,
) -> bytes:
    """A browser's GET or, with a body, its POST."""
    content = b"" if body is None else json.dumps(body).encode()
    fields = {"Host": "127.0.0.1", **BROWSER, "Origin": origin, "Referer": f"{origin}/"}
    if content:
        fields |= {"Content-Type": "application/json", "Content-Length": str(len(content))}
    lines = [f"{name}: {value}" for name, value in {**fields, **(headers or {})}.items()]
    first = f"{'POST' if content else 'GET'} {path} HTTP/1.1"
    return "\r\n".join([first, *lines, "", ""]).encode() + content


def load(url: str, requests: Sequence[bytes], *, seconds: int, connections: int) -> Load:
    """Send the requests in turn, round and round."""
    if urlsplit(url).hostname != "127.0.0.1":
        raise SystemExit("Load goes to loopback only.")
    with tempfile.NamedTemporaryFile() as file:
        file.writelines(b"%d\n%s" % (len(each), each) for each in requests)
        file.flush()
        command = [
            *("taskset", "-c", str(LOAD_CORE), find_program("wrk", "wrk")),
            *("-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=10s"),
            *("-s", str(Path(__file__).with_suffix(".lua")), url, "--", file.name),
        ]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    summary = json.loads(output.splitlines()[-1])
    if summary["failed"] or not summary["answered"]:
        raise SystemExit(f"{summary['failed']} requests to {url} failed:\n{output}")
    return Load(summary["answered"], summary["microseconds"] / 1e6, summary["p99"] / 1000)
