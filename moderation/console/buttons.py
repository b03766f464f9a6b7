"""The acts that a row of the console has room for."""

from typing import Any, NamedTuple

from moderation.acts import ACTS, Act, Standing
from sites.models import FOR_GOOD

TIME_OUT_MINUTES = 5


class Button(NamedTuple):
    act: Act
    label: str
    minutes: int | None = None

    def is_offered(self, standing: Standing) -> bool:
        """A ban for good can still follow a time-out."""
        author = standing.author
        if self == _BAN and author and author.is_banned:
            return author.banned_until != FOR_GOOD
        return self.act.is_offered(standing)

    def describe(self) -> dict[str, Any]:
        return {"label": self.label, "act": self.act.name, "minutes": self.minutes or ""}


def _plain(name: str) -> Button:
    return Button(ACTS[name], ACTS[name].label)


_BAN = _plain("ban")
BUTTONS = (
    *map(_plain, ["approve", "restore", "pin", "unpin", "remove", "unban"]),
    Button(ACTS["ban"], "Time out", TIME_OUT_MINUTES),
    _BAN,
)
