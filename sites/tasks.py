"""Forgetting what has run out."""

from celery import shared_task
from django.core.management import call_command
from django.utils import timezone

from sites.addresses import ADDRESS_LIFETIME
from sites.models import AddressHold, Commenter, Invitation, Token


@shared_task
def forget_expired() -> None:
    now = timezone.now()
    Token.objects.filter(expires__lt=now).delete()
    AddressHold.objects.filter(until__lt=now).delete()
    Invitation.objects.filter(expires__lt=now).delete()
    stale = Commenter.objects.filter(address_seen__lt=now - ADDRESS_LIFETIME)
    stale.update(address_hash="", address_seen=None)
    call_command("clearsessions")
