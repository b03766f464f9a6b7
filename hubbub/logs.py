"""Hubbub logs no token or address itself. This keeps them out of its libraries' messages too."""

import logging
import re

PRIVATE = re.compile(
    r"""
    (?<![\w.+-]) [\w.+-]+ @ [\w-]+ (?:\.[\w-]+)+                        # an e-mail address
    | (?<![\w.]) \d{1,3} (?:\.\d{1,3}){3} (?!\w)                        # IPv4
    | (?<![\w:]) (?!\d\d:\d\d:\d\d\b(?!:\w)) (?:[0-9a-f]{0,4}:){2,7} [0-9a-f]{1,4} \b  # IPv6
    | (?<![\w:.-]) (?= [\w:.-]*? (?:[0-9a-f]{32} | (?:[A-Z][a-z\d_-]{0,3}){4}[a-z]) )  # random,
      [\w:.-]{32,}                                                      # and long: a token
    """,
    re.VERBOSE | re.ASCII,
)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"{self.formatTime(record)} {PRIVATE.sub('[hidden]', super().format(record))}"
