import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any


def spawn_module(arguments: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Run one of our modules in a session of its own, where Ctrl-C cannot stop it out of turn."""
    return subprocess.Popen(
        [sys.executable, "-m", *arguments],
        cwd=Path(__file__).parents[1],
        start_new_session=True,
        **options,
    )
