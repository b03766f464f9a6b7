"""Every write to a thread. The API, the admin and moderation all come through here."""

from comments.actions.editing import edit_comment
from comments.actions.erasing import erase_author, purge_site
from comments.actions.pages import merge_pages, move_page, set_keys, update_page
from comments.actions.posting import Submission, post_comments
from comments.actions.states import delete_comment, set_pinned, set_state
from comments.actions.votes import vote

__all__ = [
    "Submission",
    "delete_comment",
    "edit_comment",
    "erase_author",
    "merge_pages",
    "move_page",
    "post_comments",
    "purge_site",
    "set_keys",
    "set_pinned",
    "set_state",
    "update_page",
    "vote",
]
