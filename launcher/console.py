"""Words for the operator. They go to standard error, which leaves standard output to results."""

import sys


class StartError(Exception):
    """Hubbub cannot start. The message is one line, with the cause and the remedy."""


def say(line: str) -> None:
    sys.stderr.write(f"{line}\n")
