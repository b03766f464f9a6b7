"""Addresses of the admin's moderation pages."""

from django.urls import reverse


def queue_url(**query: str) -> str:
    return reverse("admin:moderation_queue_changelist", query=query)


def person_url(commenter_id: str) -> str:
    return reverse("admin:moderation_person_change", args=[commenter_id])
