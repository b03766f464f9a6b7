"""Where the links in mail lead. Scanners open every link, so only a POST changes anything."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from core.db.sharding import update
from notifications.links import get_recipient, get_subscription


@csrf_exempt
@never_cache
def confirm(request: HttpRequest, key: str) -> HttpResponse:
    wish = get_subscription(key)
    if request.method == "POST":
        update(wish, confirmed=True)
    with translation.override(wish.language):
        return render(request, "notifications/confirm.html", {"wish": wish})


@csrf_exempt
@never_cache
def stop(request: HttpRequest, key: str, act: str) -> HttpResponse:
    """Also takes the one-click POST of a mail program (RFC 8058)."""
    wishes, language = get_recipient(act, key)
    if request.method == "POST":
        wishes.delete()
    with translation.override(language):
        return render(request, "notifications/stop.html", {"wish": wishes.first()})
