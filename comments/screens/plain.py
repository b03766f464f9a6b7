"""A screen as plain HTML, for a site to include in its own page."""

from collections.abc import Iterator
from typing import Any

from django.template.loader import render_to_string

from comments.schemas import Screen, ThreadComment


def render(screen: Screen) -> str:
    return render_to_string("comments/plain.html", {"screen": screen, "steps": _walk(screen)})


def _walk(screen: Screen) -> Iterator[dict[str, Any]]:
    """Each comment opens an element, which closes after its last reply."""
    unclosed: list[ThreadComment] = []
    for comment in screen.comments:
        while unclosed and unclosed[-1].depth >= comment.depth:
            yield {"opens": None, "closes": unclosed.pop()}
        unclosed.append(comment)
        yield {"opens": comment}
    for comment in reversed(unclosed):
        yield {"opens": None, "closes": comment}
