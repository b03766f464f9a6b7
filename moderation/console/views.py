"""The console's page, and the three calls that its script makes."""

import msgspec
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from live.admin.videos import get_scoped_video
from live.models import RAID_SLOW_SECONDS
from live.queries import load_chart
from moderation.batches import Batch
from moderation.console.buttons import BUTTONS
from moderation.console.controls import CONTROLS
from moderation.console.feed import load_console_state, load_page
from moderation.console.forms import MAX_SEARCH_CHARACTERS, FeedForm, HeldForm
from moderation.forms import ActForm, read
from moderation.links import queue_url
from sites.access import get_staff_commenter
from sites.admin.base import get_account

SLOW_CHOICES = (3, 5, 10, 30, 60, 120, 300)


@require_safe
def page(request: HttpRequest, video_id: str) -> HttpResponse:
    video = get_scoped_video(request, video_id)
    context = {
        **admin.site.each_context(request),
        "title": video.title,
        "video": video,
        "queue": queue_url(place=video.id),
        "slow_choices": SLOW_CHOICES,
        "raid_seconds": RAID_SLOW_SECONDS,
        "buttons": [button.describe() for button in BUTTONS],
        "max_search": MAX_SEARCH_CHARACTERS,
    }
    return render(request, "moderation/console/page.html", context)


@require_safe
def feed(request: HttpRequest, video_id: str) -> HttpResponse:
    video = get_scoped_video(request, video_id)
    asked = read(FeedForm(request.GET))
    standing = load_console_state(video, read(HeldForm(request.GET))["held"])
    return _answer({"page": load_page(video, **asked), "standing": standing})


@require_safe
def chart(request: HttpRequest, video_id: str) -> HttpResponse:
    step_seconds, points = load_chart(get_scoped_video(request, video_id))
    return _answer({"step_seconds": step_seconds, "points": [each._asdict() for each in points]})


@require_POST
def act(request: HttpRequest, video_id: str) -> HttpResponse:
    video = get_scoped_video(request, video_id)
    if control := CONTROLS.get(request.POST.get("act", "")):
        control(get_staff_commenter(get_account(request), video.site), video, request.POST)
        return _answer({})
    batch = Batch(request, [video.site_id])
    batch.submit(ActForm(request.POST))
    return _answer(batch.report())


def _answer(body: object) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(body), content_type="application/json")
