"""Forgetting guests' addresses."""

from celery import shared_task
from django.utils import timezone

from comments.models import Vote
from sites.addresses import ADDRESS_LIFETIME


@shared_task
def forget_addresses() -> None:
    old = Vote.objects.filter(created__lt=timezone.now() - ADDRESS_LIFETIME)
    old.exclude(address_hash="").update(address_hash="")
