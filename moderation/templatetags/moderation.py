from collections.abc import Iterable

from django import template
from django.utils.html import format_html

from moderation.acts import Act, can_undo
from moderation.acts.wording import summarize
from moderation.history import find_undos
from moderation.models import LogEntry

register = template.Library()
register.filter(summarize)


@register.simple_tag
def act_button(act: Act) -> str:
    """For the queue. An act with more terms than a reason asks for them first."""
    asks = act.terms != ("reason",)
    return format_html(
        '<button class="hb-button" value="{}" data-target="{}"{}>{}{}</button>',
        act.name,
        act.target.name.lower(),
        " data-asks" if asks else "",
        act.label,
        "…" if asks else "",
    )


@register.filter
def with_undos(entries: Iterable[LogEntry]) -> list[tuple[LogEntry, LogEntry | None]]:
    undos = find_undos(listed := list(entries))
    return [(entry, undos.get(entry)) for entry in listed]


@register.simple_tag
def undo_button(entry: LogEntry, undone: LogEntry | None) -> str:
    """The button submits the page's undo_form.html."""
    if undone:
        return format_html("<span>Undone by <bdi>{}</bdi></span>", undone.who)
    button = '<button class="hb-link" form="undo-form" name="entries" value="{}">Undo</button>'
    return format_html(button, entry.pk) if can_undo(entry) else ""
