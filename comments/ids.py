"""A comment's id is its page's id and its number there, so the id alone finds the shard."""

from django.utils.crypto import salted_hmac

from core.ids import decode, encode, is_id
from core.refusals import Missing

PAGE_ID_LENGTH = 12
NUMBER_LENGTH = 5
COMMENT_ID_LENGTH = PAGE_ID_LENGTH + NUMBER_LENGTH


def derive_page_id(site_id: str, key: str) -> str:
    """The id that a page will get, so that sockets and the cache can watch it before it exists."""
    digest = salted_hmac("comments.page", f"{site_id} {key}", algorithm="sha256").digest()
    return encode(int.from_bytes(digest) % 32**PAGE_ID_LENGTH, PAGE_ID_LENGTH)


def join_id(page_id: str, number: int) -> str:
    return page_id + encode(number, NUMBER_LENGTH)


def split_id(comment_id: str) -> tuple[str, int]:
    if not is_id(comment_id, COMMENT_ID_LENGTH):
        raise no_such_comment()
    return comment_id[:PAGE_ID_LENGTH], decode(comment_id[PAGE_ID_LENGTH:])


def root_id(page_id: str) -> str:
    """The hidden comment that a page's top-level comments reply to."""
    return page_id + "0" * NUMBER_LENGTH


def merged_id(comment_id: str, page_id: str, offset: int) -> str:
    """What a comment is called since its page was merged into another, `offset` numbers on."""
    _, number = split_id(comment_id)
    return join_id(page_id, number + offset) if number else root_id(page_id)


def no_such_comment() -> Missing:
    return Missing("no_comment", "There is no such comment.")
