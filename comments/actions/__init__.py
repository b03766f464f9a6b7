"""Every write to a thread. The API, the admin and moderation all come through here."""

from comments.actions.erasing import erase_author, purge_site
from comments.actions.pages import merge_pages, move_page, set_keys, update_page
from comments.actions.states import delete_comment, set_pinned, set_state
from comments.actions.votes import vote
from comments.actions.writing import edit_comment, post_comment

__all__ = [
    "delete_comment",
    "edit_comment",
    "erase_author",
    "merge_pages",
    "move_page",
    "post_comment",
    "purge_site",
    "set_keys",
    "set_pinned",
    "set_state",
    "update_page",
    "vote",
]
