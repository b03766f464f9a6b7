"""The writes that only shows have. New comments and their states go through `posting`."""

from live.actions.follows import follow, unfollow
from live.actions.videos import (
    create_video,
    delete_video,
    end_video,
    purge_site,
    start_due_videos,
    start_video,
    update_video,
)

__all__ = [
    "create_video",
    "delete_video",
    "end_video",
    "follow",
    "purge_site",
    "start_due_videos",
    "start_video",
    "unfollow",
    "update_video",
]
