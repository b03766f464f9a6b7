"""Which of the comments that a widget shows have gone while it was not listening."""

from msgspec import Struct

from comments.ids import root_id, split_id
from comments.schemas import ThreadComment, present
from comments.screens import queries
from core.refusals import BadInput

MAX_IDS = 300


class Gone(Struct, omit_defaults=True):
    """The shape of a socket's frame."""

    changed: list[ThreadComment] = []
    removed: list[str] = []
    count: int | None = None


async def find_gone(ids: list[str]) -> Gone:
    if not 0 < len(ids) <= MAX_IDS:
        raise BadInput("invalid", f"ids: Ask for between 1 and {MAX_IDS} comments.")
    page_id, *others = {split_id(comment_id)[0] for comment_id in ids}
    if others:
        raise BadInput("invalid", "ids: The comments must be on one page.")
    rows = await queries.read_comments(page_id, ids, hidden=True)
    if not rows:
        return Gone()
    return Gone(
        changed=[present(row) for row in rows if row.replies],
        removed=[row.id for row in rows if not row.replies],
        count=(await queries.find_thread(root_id(page_id))).visible,
    )
