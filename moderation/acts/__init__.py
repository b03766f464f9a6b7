"""Everything that a moderator does. Every interface comes through `perform` and `undo`."""

from moderation.acts.base import Act, Removal, Standing, Target, Terms
from moderation.acts.performing import can_undo, perform, undo
from moderation.acts.table import ACTS

__all__ = ["ACTS", "Act", "Removal", "Standing", "Target", "Terms", "can_undo", "perform", "undo"]
