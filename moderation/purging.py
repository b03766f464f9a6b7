"""Deleting what moderation keeps of a site."""

from moderation.models import LogEntry, Report, StaleFilter, Tally


def purge_site(site_id: str) -> None:
    LogEntry.objects.purge(site_id)
    for model in (Report, Tally, StaleFilter):
        model.objects.filter(site_id=site_id).delete()
