"""Hubbub logs no token or address itself. This keeps them out of its libraries' messages too."""

import logging
import re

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
