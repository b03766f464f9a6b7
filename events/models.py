from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

from core.db.sharding import SplitKey, UnconstrainedForeignKey
from events.schemas import Event, EventType
from sites.models import Site


class StoredEvent(models.Model):
    split_by = "site_id"

    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    type = models.TextField()
    ids = ArrayField(models.TextField(), default=list)
    kind = models.TextField(blank=True)
    place_id = models.TextField(blank=True)
    data = models.JSONField(default=dict)
    created = models.DateTimeField(db_default=Now())
    # The worker subscribers that have yet to handle it. Ids commit out of order, so no cursor
    # could stand in for this.
    pending = ArrayField(models.TextField(), default=list)

    class Meta:
        constraints = (SplitKey("site", name="event_key"),)
        indexes = (
            models.Index(
                fields=["site", "id"], condition=~models.Q(pending=[]), name="event_pending"
            ),
        )

    def __str__(self) -> str:
        return f"{self.type} on {self.site_id}"

    def to_event(self) -> Event:
        about = self.site_id, self.ids, self.kind, self.place_id, self.data
        return Event(EventType(self.type), *about, id=self.pk)
