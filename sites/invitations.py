"""Bringing owners and moderators in. An invitation is a link, so it needs no mail server."""

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from core.refusals import BadInput, Missing
from sites.limits import check_limit
from sites.models import Account, Commenter, Invitation, Provider, Role, Site

INVITATIONS_PER_SITE_DAY = 100


@transaction.atomic
def invite(*, site: Site, email: str, kind: str) -> Invitation:
    """Replaces any earlier invitation to that address."""
    check_limit(f"invitations:{site.name}", INVITATIONS_PER_SITE_DAY, 24 * 3600)
    site.invitations.filter(email=email.lower()).delete()
    return Invitation.objects.create(site=site, email=email.lower(), kind=kind)


def mail_invitation(invitation: Invitation) -> None:
    context = {"invitation": invitation, "link": get_link(invitation)}
    body = render_to_string("sites/invitation.txt", context)
    send_mail(f"Join {invitation.site_id} on Hubbub", body, None, [invitation.email])


def get_link(invitation: Invitation) -> str:
    return f"{settings.PUBLIC_ORIGIN}{reverse('join', args=[invitation.key])}"


def get_invitation(key: str) -> Invitation:
    try:
        return Invitation.objects.select_related("site").get(key=key, expires__gt=timezone.now())
    except Invitation.DoesNotExist:
        raise _used_up() from None


@transaction.atomic
def accept(*, invitation: Invitation, account: Account) -> None:
    """Give the role, unless the account already owns the site."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise _used_up()
    role, _ = Role.objects.get_or_create(site=invitation.site, account=account)
    if invitation.kind == Role.Kind.OWNER:
        role.kind = Role.Kind.OWNER
        role.save(update_fields=["kind"])


@transaction.atomic
def dismiss(*, role: Role) -> None:
    """Take a role away. Open invitations go with an owner, who has seen their links."""
    owners = Role.objects.select_for_update().filter(site=role.site, kind=Role.Kind.OWNER)
    if list(owners) == [role]:
        raise BadInput("last_owner", "A site needs an owner. Invite another one first.")
    if role.kind == Role.Kind.OWNER:
        role.site.invitations.all().delete()
    role.delete()
    Commenter.objects.filter(
        site=role.site, provider=Provider.ACCOUNT, subject=str(role.account_id)
    ).update(role="")


def _used_up() -> Missing:
    return Missing("no_invitation", "This invitation is used up or has expired. Ask for another.")
