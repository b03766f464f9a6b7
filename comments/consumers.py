"""The widgets in this process that have a page open."""

from comments import events
from comments.api.handlers import read_page
from comments.screens import queries
from core.hot import Request
from realtime.rooms import Room


async def find_room(request: Request) -> Room:
    head = await queries.find_page(*read_page(request))
    # A key that was taken from its first page must not hear that page, whose id it would derive.
    is_another_page = not head.version and await queries.page_exists(head.page_id)
    group = events.thread_group("none" if is_another_page else head.page_id)
    return Room(group, is_unknown_page=not head.version)
