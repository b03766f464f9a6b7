"""The lines that an owner pastes into a page."""

from django.utils.html import format_html

from core.http.urls import public_url


def comments_snippet(site_id: str) -> str:
    return snippet(format_html('<hubbub-comments site="{}"></hubbub-comments>', site_id))


def snippet(element: str) -> str:
    """Plain text, so that a template shows it rather than runs it."""
    script = format_html('<script type="module" src="{}"></script>', public_url("/embed.js"))
    return f"{script}\n{element}"
