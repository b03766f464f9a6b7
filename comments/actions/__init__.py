"""The writes that only threads have. New comments and their states go through `posting`."""

from comments.actions.editing import delete_comment, edit_comment
from comments.actions.merging import merge_pages, start_merge
from comments.actions.pages import move_page, set_keys, update_page
from comments.actions.purging import purge_site
from comments.actions.votes import vote

__all__ = [
    "delete_comment",
    "edit_comment",
    "merge_pages",
    "move_page",
    "purge_site",
    "set_keys",
    "start_merge",
    "update_page",
    "vote",
]
