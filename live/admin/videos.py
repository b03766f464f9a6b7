"""Making a video, handing out its snippet and addresses, and starting and ending it."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import URLField
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST
from unfold.decorators import display

from core.http.urls import public_url
from live import actions
from live.access import find_videos
from live.models import Video
from sites.access import OWNERS
from sites.admin.base import SiteScopedAdmin, get_scope
from sites.edits import EditForm
from sites.snippets import snippet

STATE_COLOURS = {"Live": "danger", "Scheduled": "info"}


def get_scoped_video(request: HttpRequest, video_id: str) -> Video:
    video = find_videos([video_id]).get(video_id)
    scope = get_scope(request)
    if video is None or (scope is not None and video.site_id not in scope):
        raise Http404
    return video


class VideoForm(EditForm):
    class Meta:
        labels = {"starts_at": "Starts at (UTC)", "media_offset": "Replay offset"}
        help_texts = {
            "media_url": "A video file, a YouTube or Vimeo link, or another player's embed address."
        }

    def clean(self) -> dict[str, Any]:
        edits = super().clean()
        has_started = (
            not self.instance._state.adding and self.instance.state != Video.State.SCHEDULED
        )
        if has_started and "starts_at" in edits:
            self.refuse_edit("starts_at", "The show started while you were editing.")
        return edits


@admin.register(Video)
class VideoAdmin(SiteScopedAdmin):
    form = VideoForm
    formfield_overrides = {URLField: {"assume_scheme": "https"}}
    list_display = ("title", "site_name", "standing", "start", "hearts", "console")
    list_filter = ("state",)
    search_fields = ("title",)
    sortable_by = ()
    ordering = ("-created",)
    change_form_outer_before_template = "live/handout.html"

    @admin.display(description="Site")
    def site_name(self, video: Video) -> str:
        return video.site_id

    @display(description="State", label=STATE_COLOURS)  # type: ignore[untyped-decorator]
    def standing(self, video: Video) -> str:
        return video.get_state_display()

    @admin.display(description="Start (UTC)")
    def start(self, video: Video) -> object:
        return video.started_at or video.starts_at

    @admin.display(description="Console")
    def console(self, video: Video) -> str:
        link = reverse("console", args=[video.id])
        return format_html('<a class="hb-link" href="{}">Open the console</a>', link)

    def get_fields(self, request: HttpRequest, obj: Video | None = None) -> list[str]:
        """The rules of the chat are left to the console, where a stale form cannot undo them."""
        if obj is None:
            return ["site", "title", "media_url", "starts_at"]
        # A form keeps the fields that it was loaded with, though the show has started since.
        is_scheduled = obj.state == Video.State.SCHEDULED or "starts_at_0" in request.POST
        return ["title", "media_url", "starts_at" if is_scheduled else "media_offset"]

    def get_object(self, request: HttpRequest, object_id: str, from_field: None = None) -> Video:
        return get_scoped_video(request, object_id)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.can_enter(request)

    def has_delete_permission(self, request: HttpRequest, obj: Video | None = None) -> bool:
        owned = get_scope(request, OWNERS)
        return obj is not None and (owned is None or obj.site_id in owned)

    def save_model(self, request: HttpRequest, obj: Video, form: VideoForm, change: bool) -> None:
        if not change:
            obj.id = actions.create_video(**form.cleaned_data).id
            return
        actions.update_video(obj, **form.cleaned_data)

    def response_post_save_add(self, request: HttpRequest, obj: Video) -> HttpResponse:
        """On to the snippet."""
        return redirect("admin:live_video_change", obj.id)

    def get_deleted_objects(
        self, objs: list[Video], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """A count, where Django would list every comment."""
        [video] = objs
        return [video.title], {"videos": 1, "live comments": video.comments.count()}, set(), []

    def delete_model(self, request: HttpRequest, obj: Video) -> None:
        actions.delete_video(obj)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], **options: Any
    ) -> Any:
        if video := options["obj"]:
            element = format_html('<hubbub-live video="{}"></hubbub-live>', video.id)
            page = public_url(f"/live/{video.id}")
            context |= {"snippet": snippet(element), "page": page, "overlay": f"{page}?overlay"}
        return super().render_change_form(request, context, **options)

    def get_urls(self) -> list[URLPattern]:
        move = self.admin_site.admin_view(require_POST(self.move))
        return [path("<str:video_id>/move/", move, name="live_video_move"), *super().get_urls()]

    def move(self, request: HttpRequest, video_id: str) -> HttpResponse:
        video = get_scoped_video(request, video_id)
        if "start" in request.POST:
            actions.start_video(video)
            messages.success(request, "The show is live.")
        elif "end" in request.POST:
            actions.end_video(video)
            messages.success(request, "The show has ended. Viewers now get the replay.")
        return redirect("admin:live_video_change", video.id)
