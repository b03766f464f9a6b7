import pytest

from comments.actions import merging, votes
from events import tail
from live import consumers
from live.feed import pacing, picking
from moderation import reports
from moderation.acts import sweeps
from privacy import actions as privacy


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """A few comments make a job of several steps, and only the first is taken at once."""
    monkeypatch.setattr(sweeps, "BATCH_POSTS", 2)
    monkeypatch.setattr(sweeps, "BATCHES_AT_ONCE", 0)
    monkeypatch.setattr(privacy, "BATCH_POSTS", 2)
    monkeypatch.setattr(privacy, "STEPS_AT_ONCE", 1)
    monkeypatch.setattr(votes, "BATCH_VOTES", 1)
    monkeypatch.setattr(merging, "MAX_COMMENTS_MERGED_AT_ONCE", 4)


@pytest.fixture(autouse=True)
def unhindered(monkeypatch):
    """Feeds show every comment, and soon. Nobody runs out of reports."""
    monkeypatch.setattr(picking, "PER_SECOND", 1000)
    monkeypatch.setattr(pacing, "TICK_SECONDS", 0.05)
    monkeypatch.setattr(consumers, "GATHER_SECONDS", 0.005)
    monkeypatch.setattr(tail, "READ_SECONDS", 0.05)
    monkeypatch.setattr(reports, "REPORTS_PER_MINUTE", 1000)
