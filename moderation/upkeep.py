"""What has to follow when comments arrive in bulk."""

from moderation.learning import note_lesson
from moderation.tallies import count_comments


def note_import(site_id: str) -> None:
    """Have the filter learn from imported spam, and the overview show imported days."""
    note_lesson(site_id)
    count_comments([site_id])
