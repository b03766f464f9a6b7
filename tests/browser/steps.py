"""Steps that the tests of both widgets share."""

from moderation.acts import undo
from moderation.models import LogEntry


def undo_last(client):
    """Takes back the last act that was no part of another."""
    undo(moderator=client.commenter, entry=LogEntry.objects.filter(cause=None).latest("id"))
