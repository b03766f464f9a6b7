"""The signed links in mail. Each does one thing to one row, and needs no sign-in."""

from datetime import timedelta
from typing import TypeVar

from django.core import signing

from core.http.urls import public_url
from core.refusals import Missing
from notifications.models import Subscription, Watch

CONFIRM_LIFETIME = timedelta(days=3)

Wish = TypeVar("Wish", Subscription, Watch)


def make_link(act: str, wish: Subscription | Watch) -> str:
    """`act` is "confirm" or "stop" for a subscription, and "mute" for a watch."""
    return public_url(f"/mail/{act}/{signing.dumps([wish.site_id, wish.pk], salt=act)}")


def follow_link(act: str, model: type[Wish], key: str) -> Wish | None:
    """None if the row has gone since. A link that stops mail never expires."""
    try:
        max_age = CONFIRM_LIFETIME if act == "confirm" else None
        site_id, pk = signing.loads(key, salt=act, max_age=max_age)
    except signing.BadSignature:
        raise Missing("bad_link", "This link is incomplete or has expired.") from None
    return model.objects.filter(site_id=site_id, pk=pk).first()
