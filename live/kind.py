"""Live comments as a kind."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import F, Q

from live import access
from live.actions import saving
from live.actions.follows import erase_follows
from live.models import LiveComment, Video
from live.schemas import to_feed_comment
from posting.drafts import Draft
from posting.kinds import Kind, Scope, register, within
from sites.limits import Limit
from sites.models import Site


class LiveKind(Kind[LiveComment, Video]):
    name = "live"
    label = "Live"
    route = "videos/<str:video>/comments/<str:comment>"
    batch_size = 500
    model = LiveComment

    def get(self, site_id: str, **ids: str) -> LiveComment:
        return access.get_comment(site_id, ids["video"], ids["comment"])

    def name_places(self, scope: Scope, ids: Collection[str]) -> dict[str, str]:
        return dict(within(Video.objects.filter(id__in=ids), scope).values_list("id", "title"))

    def search_places(self, scope: Scope, text: str) -> Q:
        return Q(video__title__icontains=text)

    def get_place(self, site: Site, name: str) -> Video:
        return access.get_video(site.name, name)

    def digest_key(self, place: Video, draft: Draft) -> UUID:
        return UUID(bytes=saving.digest(f"{place.id} {draft.author.id} {draft.idempotency_key}"))

    def trim(self, text: str) -> str:
        return " ".join(text.split())

    def get_max_length(self, site: Site) -> int:
        return site.max_live_length

    def admit(self, place: Video, draft: Draft) -> None:
        access.check_may_post(draft.author, place)

    def get_limits(self, place: Video, draft: Draft) -> list[Limit]:
        return saving.get_slow_mode(place, draft)

    def score(self, place: Video, drafts: Sequence[Draft]) -> None:
        saving.score(place, drafts)

    def save(self, place: Video, posts: Sequence[LiveComment]) -> None:
        saving.save(place, posts)

    def preview(self, saved: Mapping[Draft, LiveComment]) -> object:
        return [to_feed_comment(comment, draft.author) for draft, comment in saved.items()]

    def lock(self, place_id: str) -> None:
        """New comments do not wait for it."""
        Video.objects.select_for_update(no_key=True).filter(id=place_id).exists()

    def follow_states(self, posts: Sequence[LiveComment], was: Mapping[str, str]) -> dict[str, Any]:
        video = Video.objects.filter(id=posts[0].video_id)
        video.filter(pinned__in=posts).update(pinned=None)
        video.update(version=F("version") + 1)
        return {}

    def find_pinned(self, posts: Collection[LiveComment]) -> set[str]:
        videos = Video.objects.filter(id__in={post.video_id for post in posts}, pinned__in=posts)
        return set(videos.values_list("pinned_id", flat=True))

    def find_rival_pin(self, post: LiveComment) -> LiveComment | None:
        """A video has one pin."""
        pin = Video.objects.filter(id=post.video_id).values_list("pinned_id", flat=True).first()
        others = LiveComment.objects.filter(video_id=post.video_id).exclude(id=post.id)
        return others.filter(id=pin).first() if pin else None

    def save_pin(self, post: LiveComment, pinned: bool) -> None:
        video = Video.objects.filter(id=post.video_id)
        video.update(pinned=post if pinned else None, version=F("version") + 1)

    def get_cleared_by_ban(
        self, site_id: str, cited: Collection[str], *, for_good: bool, at: datetime
    ) -> Q:
        """A time-out spares the replays of other shows."""
        if for_good:
            return Q(site_id=site_id)
        shows = Video.objects.filter(
            Q(state=Video.State.LIVE) | Q(ended_at__gte=at), site_id=site_id
        )
        return Q(video_id__in=list(shows.values_list("id", flat=True))) | Q(id__in=cited)

    def erase_traces(self, site_id: str, person_id: str) -> bool:
        erase_follows(site_id, person_id)
        return False


LIVE = LiveKind()
register(LIVE)
