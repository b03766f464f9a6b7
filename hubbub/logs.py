"""Keeps tokens, addresses and floods out of the log, whichever library is writing to it."""

import logging
import re
import threading
from collections.abc import MutableMapping

from cachetools import TTLCache

QUIET_SECONDS = 10

EMAIL = r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
IPV4 = r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}\b"
TIME_OF_DAY = r"\d\d:\d\d:\d\d\b(?!:\w)"
IPV6 = rf"(?<![\w:])(?!{TIME_OF_DAY})(?:[0-9a-f]{{0,4}}:){{2,7}}[0-9a-f]{{1,4}}\b"
# A long word is a token if it holds much hexadecimal, or more capitals than a class name would.
RANDOM = r"[\w:.-]*?[0-9a-f]{32}|(?:[a-z0-9_:.-]*[A-Z]){5}"
TOKEN = rf"(?<![\w:.-])(?={RANDOM})[\w:.-]{{32,}}"
PRIVATE = re.compile(f"{EMAIL}|{IPV4}|{IPV6}|{TOKEN}", re.ASCII)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"{self.formatTime(record)} {PRIVATE.sub('[hidden]', super().format(record))}"


class Repeats(logging.Filter):
    """Lets one line of code warn once in a while. In an outage, every request would."""

    def __init__(self) -> None:
        self.recent: MutableMapping[object, bool] = TTLCache(maxsize=1000, ttl=QUIET_SECONDS)
        self.lock = threading.Lock()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        kind = (record.pathname, record.lineno, record.exc_info and record.exc_info[0])
        with self.lock:
            if kind in self.recent:
                return False
            self.recent[kind] = True
        return True
