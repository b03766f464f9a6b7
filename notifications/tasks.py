import logging
import time

from celery import shared_task
from django.conf import settings
from django.core.cache import cache
from django.utils import timezone

from events.delivery import deliver_pending
from notifications.delivery import deliver
from notifications.models import NOTICE_LIFETIME, Notice

logger = logging.getLogger(__name__)

WORK_SECONDS = 20
# Past the work and a slow last mail; and all that is lost if a worker dies holding the lock.
LOCK_SECONDS = 120


@shared_task
def send_mail() -> None:
    """One runs at a time, so that two beats or two workers send nothing twice."""
    if not (settings.MAIL_ENABLED and cache.add("sending-mail", True, LOCK_SECONDS)):
        return
    started = time.monotonic()
    try:
        deliver_pending(seconds=WORK_SECONDS / 4)  # Or a new comment would wait for two rounds.
        deliver(timezone.now(), should_stop=lambda: time.monotonic() > started + WORK_SECONDS)
    except OSError as error:
        logger.warning("The mail server is away: %s", error)
    finally:
        cache.delete("sending-mail")


@shared_task
def forget_notices() -> None:
    Notice.objects.filter(created__lt=timezone.now() - NOTICE_LIFETIME).delete()
