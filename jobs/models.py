from django.db import models
from django.utils import timezone

from core.db.sharding import SplitKey, UnconstrainedForeignKey
from sites.models import Site


class BatchJob(models.Model):
    """Unfinished work. The row commits with the decision to do it, and goes with its last step."""

    split_by = "site_id"

    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    # A function's dotted path, and the keyword arguments of its next call.
    step = models.TextField()
    arguments = models.JSONField()
    due = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (SplitKey("site", name="batch_job_key"),)

    def __str__(self) -> str:
        return f"{self.step} on {self.site_id}"
