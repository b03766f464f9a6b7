"""Asking for mail, and stopping it."""

from typing import Literal

from django.conf import settings
from django.db import transaction

from core.refusals import Forbidden, Refusal
from notifications.links import make_link
from notifications.models import Notice, Subscription, Watch
from signin.mail import (
    check_mail_enabled,
    check_may_mail,
    clean_email,
    digest_email,
    refusing_mail_errors,
    write_mail,
)
from sites.access import check_not_banned
from sites.limits import Limit
from sites.models import Account, Commenter, Provider, Site

# These keep an address only once it is proved. An owner can sign an SSO claim for any.
PROVEN = {Provider.EMAIL, Provider.OAUTH}
CONFIRMATIONS_PER_SITE_HOUR = 200

ReplyMail = Literal["unavailable", "off", "pending", "on"]


def get_reply_mail(reader: Commenter) -> ReplyMail:
    if not (settings.MAIL_ENABLED and reader.email):
        return "unavailable"
    wish = Subscription.objects.filter(site_id=reader.site_id, reader=reader).first()
    if wish is None or not wish.is_for(reader.email):
        return "off"
    return "on" if wish.confirmed else "pending"


def subscribe(*, reader: Commenter, language: str) -> None:
    """An address that is not yet proved gets a link to confirm it, and nothing else."""
    check_mail_enabled()
    check_not_banned(reader)
    state = get_reply_mail(reader)
    if state == "unavailable":
        raise Forbidden("no_address", "Sign in with an e-mail address to get reply mail.")
    if state != "off":
        return
    is_proven = reader.provider in PROVEN
    email = clean_email(reader.email)
    if not is_proven:
        check_may_mail(
            email, Limit(f"confirms:{reader.site_id}", CONFIRMATIONS_PER_SITE_HOUR, 3600)
        )
    # Always a new row, so that a link sent to an earlier address cannot confirm this one.
    with transaction.atomic():
        unsubscribe(reader=reader)
        wish, is_new = Subscription.objects.get_or_create(
            site_id=reader.site_id,
            reader=reader,
            defaults={
                "email_digest": digest_email(reader.email),
                "confirmed": is_proven,
                "language": language,
            },
        )
    if is_new and not is_proven:
        _ask_to_confirm(wish, reader, email)


def unsubscribe(*, reader: Commenter) -> None:
    Subscription.objects.filter(site_id=reader.site_id, reader=reader).delete()


def watch(*, account: Account, site: Site, choice: str) -> None:
    """An empty choice is no mail."""
    if choice:
        Watch.objects.update_or_create(account=account, site=site, defaults={"choice": choice})
    else:
        Watch.objects.filter(account=account, site=site).delete()


def forget_reader(reader: Commenter) -> None:
    unsubscribe(reader=reader)
    Notice.objects.filter(site_id=reader.site_id, recipient=reader.pk).delete()


def purge_site(site_id: str) -> None:
    for model in (Subscription, Notice, Watch):
        model._default_manager.filter(site_id=site_id).delete()


def _ask_to_confirm(wish: Subscription, reader: Commenter, email: str) -> None:
    context = {"site": reader.site, "link": make_link("confirm", wish)}
    mail = write_mail("notifications/confirm.txt", context, to=email, language=wish.language)
    try:
        with refusing_mail_errors():
            mail.send()
    except Refusal:
        unsubscribe(reader=reader)
        raise
