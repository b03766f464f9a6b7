"""Finding pages and comments, within one site, and what a person may do to them."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.utils import timezone

from comments.ids import COMMENT_ID_LENGTH, merged_id, no_such_comment, split_id
from comments.keys import is_on_hosts, is_url
from comments.models import Comment, Page, is_closed
from core.db.sql import execute
from core.ids import is_id
from core.refusals import BadInput, Forbidden
from posting.kinds import Scope, with_keys, within
from posting.models import join_key
from sites.models import Commenter, Site

_FIND_PAGE = "SELECT page_id FROM comments_pagekey WHERE site_id = %s AND key = %s"


def find_page_id(site_id: str, key: str) -> str | None:
    rows = execute(_FIND_PAGE, [site_id, key])
    return rows[0][0] if rows else None


def get_comment(site_id: str, comment_id: str) -> Comment:
    if comment := find_comments([site_id], [comment_id]).get(comment_id):
        return comment
    raise no_such_comment()


def find_comments(scope: Scope, ids: Iterable[str]) -> dict[str, Comment]:
    """Comments in any state, by the id asked for, which may be one from before a merge."""
    places = {each: split_id(each) for each in ids if is_id(each, COMMENT_ID_LENGTH)}
    rows = within(Comment.objects.defer("path"), scope)
    keys = [join_key(page_id, each) for each, (page_id, _) in places.items()]
    found = {comment.id: comment for comment in with_keys(rows, keys)}
    # A root is never found, and stays one after a merge.
    if not (missing := {each: at for each, at in places.items() if each not in found and at[1]}):
        return found
    pages = within(Page.objects.exclude(merged_into=None), scope)
    merged = pages.in_bulk({page_id for page_id, _ in missing.values()})
    new_ids = {
        each: merged_id(each, page.merged_into_id, page.merge_offset)
        for each, (page_id, number) in missing.items()
        if (page := merged.get(page_id)) and number <= page.last_number
    }
    moved = find_comments(scope, new_ids.values())
    return found | {old: moved[new] for old, new in new_ids.items() if new in moved}


def check_key_on_site(site: Site, key: str) -> None:
    if is_url(key) and not is_on_hosts(key, site.hosts):
        raise BadInput("wrong_host", f"{key[:200]} is not on one of the site's allowed origins.")


def check_open(site: Site, closed: bool, created: datetime) -> None:
    if is_closed(closed, created, site.close_after_days):
        raise Forbidden("closed", "Comments on this page are closed.")


def check_wrote(commenter: Commenter, comment: Comment) -> None:
    if comment.author_id != commenter.id:
        raise Forbidden("not_author", "Only its author can do that to a comment.")


def check_in_edit_window(site: Site, comment: Comment) -> None:
    minutes = site.edit_window_minutes
    if timezone.now() - comment.created >= timedelta(minutes=minutes):
        detail = f"A comment can be edited for {minutes:,} min." if minutes else "Edits are off."
        raise Forbidden("edit_window", detail)
