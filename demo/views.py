from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from demo import actions
from live.models import Video
from sites import limits

# However many windows are open, the audience keeps a pace that one can read.
AUDIENCE_PACE = limits.Limit("demo-audience", 2, 1)


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "demo/home.html", {"has_demo": actions.has_demo()})


@require_safe
def article(request: HttpRequest) -> HttpResponse:
    if not actions.has_demo():
        raise Http404
    context = {"site": actions.SITE, "page": actions.PAGE, "title": actions.ARTICLE_TITLE}
    return render(request, "demo/article.html", context)


@require_safe
def live(request: HttpRequest) -> HttpResponse:
    return render(request, "demo/live.html", {"video": get_video_or_404()})


@csrf_exempt  # It acts for nobody: all it can do is advance the script.
@require_POST
def audience(_request: HttpRequest) -> HttpResponse:
    video = get_video_or_404()
    (wait,) = limits.use([AUDIENCE_PACE])
    if not wait:
        actions.say_next_line(video)
    return HttpResponse(status=204)


def get_video_or_404() -> Video:
    if video := actions.find_video():
        return video
    raise Http404
