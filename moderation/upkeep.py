"""What has to follow when comments arrive in bulk."""

from moderation.learning import request_retraining
from moderation.tallies import count_comments


def note_import(site_id: str) -> None:
    """Have the filter learn from imported spam, and the overview show imported days."""
    request_retraining(site_id)
    count_comments([site_id])
