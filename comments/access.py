"""Finding pages and comments, within one site, and what a person may do to them."""

from datetime import timedelta

from django.utils import timezone

from comments import tree
from comments.ids import merged_id, no_such_comment, split_id
from comments.keys import is_on_hosts, is_url
from comments.models import Comment, Page, is_closed
from core.db.sql import execute
from core.refusals import BadInput, Forbidden
from sites.models import Commenter, Site

_FIND_PAGE = "SELECT page_id FROM comments_pagekey WHERE site_id = %s AND key = %s"


def find_page_id(site_id: str, key: str) -> str | None:
    rows = execute(_FIND_PAGE, [site_id, key])
    return rows[0][0] if rows else None


def get_comment(site_id: str, comment_id: str) -> Comment:
    """The comment in any state, also by an id that it had before its page was merged."""
    while True:
        page_id, number = split_id(comment_id)
        found = Comment.objects.filter(site_id=site_id, page_id=page_id, id=comment_id)
        for comment in found.defer("path"):
            return comment
        page = Page.objects.filter(site_id=site_id, id=page_id, last_number__gte=number)
        merged = page.exclude(merged_into=None)
        if not (move := merged.values_list("merged_into", "merge_offset").first()):
            raise no_such_comment()
        comment_id = merged_id(comment_id, *move)


def check_key_on_site(site: Site, key: str) -> None:
    if is_url(key) and not is_on_hosts(key, site.hosts):
        raise BadInput("wrong_host", f"{key[:200]} is not on one of the site's allowed origins.")


def check_open(site: Site, page: tree.LockedPage) -> None:
    if is_closed(page.closed, page.created, site.close_after_days):
        raise Forbidden("closed", "Comments on this page are closed.")


def check_wrote(commenter: Commenter, comment: Comment) -> None:
    if comment.author_id != commenter.id:
        raise Forbidden("not_author", "Only its author can do that to a comment.")


def check_in_edit_window(site: Site, comment: Comment) -> None:
    minutes = site.edit_window_minutes
    if timezone.now() - comment.created >= timedelta(minutes=minutes):
        detail = f"A comment can be edited for {minutes:,} min." if minutes else "Edits are off."
        raise Forbidden("edit_window", detail)
