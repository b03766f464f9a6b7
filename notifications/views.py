"""Where the links in mail lead. Scanners open every link, so only a POST changes anything."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from core.db.sharding import update
from core.refusals import Missing
from notifications.links import follow_link
from notifications.models import Subscription, Watch


@csrf_exempt
@never_cache
def confirm(request: HttpRequest, key: str) -> HttpResponse:
    wish = follow_link("confirm", Subscription, key)
    if wish is None:
        raise Missing("bad_link", "This link has been withdrawn. Turn reply mail on again.")
    if request.method == "POST":
        update(wish, confirmed=True)
    with translation.override(wish.language):
        return render(request, "notifications/confirm.html", {"wish": wish})


@csrf_exempt
@never_cache
def stop(request: HttpRequest, key: str, act: str) -> HttpResponse:
    """Also takes the one-click POST of a mail program (RFC 8058)."""
    wish = follow_link(act, Watch, key) if act == "mute" else follow_link(act, Subscription, key)
    is_stopped = wish is None or request.method == "POST"
    if wish and is_stopped:
        type(wish).objects.filter(site_id=wish.site_id, pk=wish.pk).delete()
    with translation.override(wish.language if isinstance(wish, Subscription) else "en"):
        return render(request, "notifications/stop.html", {"wish": wish, "is_stopped": is_stopped})
