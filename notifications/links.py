"""The signed links in mail. Each does one thing, and needs no sign-in."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.core import signing
from django.db.models import QuerySet

from core.http.urls import public_url
from core.refusals import Missing
from notifications.models import Subscription, Watch

CONFIRM_LIFETIME = timedelta(days=3)

# For each link that stops mail: the rows that ask for it, and their column for the person.
_WISHES: dict[str, tuple[Any, str]] = {
    "stop": (Subscription, "reader_id"),
    "mute": (Watch, "account_id"),
}


class Recipient(NamedTuple):
    # The row, if there is one, by which this person now gets mail from the site.
    wishes: QuerySet[Any]
    language: str


def make_link(act: str, wish: Subscription | Watch) -> str:
    """`act` is "confirm" or "stop" for a subscription, and "mute" for a watch.

    A confirmation names the row, which is for one address. The others name the person, who gets a
    new row each time that they ask for mail.
    """
    if act == "confirm":
        names = [wish.site_id, wish.pk]
    else:
        names = [wish.site_id, getattr(wish, _WISHES[act][1]), _get_language(wish)]
    return public_url(f"/mail/{act}/{signing.dumps(names, salt=act)}")


def get_subscription(key: str) -> Subscription:
    """The one that a confirmation link is for."""
    site_id, pk = _read_key("confirm", key, CONFIRM_LIFETIME)
    if wish := Subscription.objects.filter(site_id=site_id, pk=pk).first():
        return wish
    raise Missing("bad_link", "This link has been withdrawn. Turn reply mail on again.")


def get_recipient(act: str, key: str) -> Recipient:
    """Whom a "stop" or "mute" link was sent to. Such a link never expires."""
    model, person = _WISHES[act]
    site_id, named, *language = _read_key(act, key)
    wishes = model.objects.filter(site_id=site_id)
    if language:
        return Recipient(wishes.filter(**{person: named}), *language)

    # A link with no language is from the first release, and names a row.
    if wish := wishes.filter(pk=named).first():
        return Recipient(wishes.filter(**{person: getattr(wish, person)}), _get_language(wish))
    if wishes.filter(pk__gt=named).exists():  # Any later row may be the same person's.
        raise Missing(
            "old_link",
            "The mail that this link was for has been stopped. If you have turned mail on again"
            " since, this link cannot stop it: use the one in the newest mail.",
        )
    return Recipient(wishes.none(), "en")


def _get_language(wish: Subscription | Watch) -> str:
    return wish.language if isinstance(wish, Subscription) else "en"


def _read_key(act: str, key: str, max_age: timedelta | None = None) -> Any:
    try:
        return signing.loads(key, salt=act, max_age=max_age)
    except signing.BadSignature:
        raise Missing("bad_link", "This link is incomplete or has expired.") from None
