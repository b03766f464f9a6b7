"""Treebeard's materialised paths, for many trees in one table."""

from typing import Any

from django.db import transaction
from treebeard.mp_tree import MP_Node, MP_NodeManager


class AppendOnlyTreeManager(MP_NodeManager):  # type: ignore[misc]
    """For trees that no row ever leaves, so that a parent's steps have no holes."""

    # Treebeard's own, less its savepoint: two more round trips under the caller's lock.
    add_child = transaction.atomic(savepoint=False)(MP_NodeManager.add_child.__wrapped__)

    def check_scope(self) -> None:
        """Raise unless `get_queryset` is confined to one tree: paths repeat from tree to tree."""
        raise NotImplementedError

    @property
    def tree_model(self) -> Any:
        """Each of treebeard's queries starts from here."""
        self.check_scope()
        return self.model

    def get_last_child(self, node: MP_Node) -> MP_Node:
        """Only its path, which is all that `add_child` reads, and which needs no query."""
        return self.model(path=make_child_path(self.model, node.path, node.numchild))


def make_child_path(model: type[MP_Node], parent_path: str, step: int) -> str:
    """The path that `add_child` gives to a parent's child number `step`, counted from 1."""
    path: str = model._get_path(parent_path, len(parent_path) // model.steplen + 1, step)
    return path
