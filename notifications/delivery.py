"""Sending what is due: one mail per person and site, however much there is to tell."""

import logging
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from smtplib import SMTPRecipientsRefused

from django.core.mail import get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import Min

from notifications.emails import write_email
from notifications.models import Notice
from sites.limits import Limit, use

logger = logging.getLogger(__name__)

# Past this, notices wait and go out together.
MAILS_PER_WINDOW = 5
WINDOW_SECONDS = 15 * 60
RETRY_AFTER = timedelta(minutes=10)


def deliver(now: datetime, should_stop: Callable[[], bool]) -> None:
    """Raises OSError if the mail server is away. What was not sent stays due."""
    due = Notice.objects.filter(due__lte=now)
    people = due.values("site_id", "recipient").annotate(since=Min("due")).order_by("since")
    with closing(get_connection()) as connection:
        for site_id, recipient in people.values_list("site_id", "recipient"):
            if should_stop():
                return
            connection.open()
            theirs = due.filter(site_id=site_id, recipient=recipient)
            if notices := list(theirs):
                theirs.update(due=_send(notices, connection, now))


def _send(notices: list[Notice], connection: BaseEmailBackend, now: datetime) -> datetime | None:
    """Return when to try again, if at all."""
    email = write_email(notices)
    if email is None:
        return None
    key = f"letters:{notices[0].site_id}:{notices[0].recipient}"
    [wait] = use([Limit(key, MAILS_PER_WINDOW, WINDOW_SECONDS)])
    if wait:
        return now + timedelta(seconds=wait)
    try:
        connection.send_messages([email])
    except SMTPRecipientsRefused as error:
        [(status, _)] = error.recipients.values()
        return now + RETRY_AFTER if status < 500 else None
    except (OSError, ValueError) as error:
        logger.warning("A mail about %s was not sent: %s", notices[0].site_id, error)
        connection.close()
        return now + RETRY_AFTER
    return None
