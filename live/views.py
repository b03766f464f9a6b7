"""The viewers' page: `<hubbub-live>` on a page of Hubbub's own."""

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from core.http.urls import public_path
from live.access import find_videos, no_such_video

# The owner chooses where the video comes from.
_ANY_HOST = ["https:", "http:"]


@require_safe
@csp_update({"media-src": _ANY_HOST, "frame-src": _ANY_HOST})  # type: ignore[arg-type]
def watch(request: HttpRequest, video: str) -> HttpResponse:
    found = find_videos([video]).get(video)
    if found is None:
        raise no_such_video()
    context = {"video": found, "embed": public_path("/embed.js"), "options": request.GET.dict()}
    return render(request, "live/watch.html", context)
