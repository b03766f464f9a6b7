"""Change forms that save only what was edited, so that a stale tab undoes nobody's work.

Each field carries the value that it was loaded with. At a save, that is compared with what was
typed and with what is stored now, while `EditAdmin` holds the row's lock.
"""

import re
from typing import Any, cast

from django import forms
from django.utils.functional import cached_property
from django.utils.safestring import SafeString
from django.utils.text import Truncator

QUOTED_CHARACTERS = 300


class LinesField(forms.CharField):
    """A list, one item a line. Two people's additions and removals are merged."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value


class TrackedField(forms.BoundField):
    """Does the job of `show_hidden_initial`.

    That cannot take a new value after a conflict, and forgets a split date's after any error.
    """

    def __str__(self) -> SafeString:
        return self.as_widget() + forms.HiddenInput().render(self.html_initial_name, self.loaded)

    @cached_property
    def stored(self) -> str:
        return self.to_text(self.initial)

    @cached_property
    def loaded(self) -> str:
        return _normalise(self.form.data.get(self.html_initial_name, self.stored))

    def to_text(self, value: Any) -> str:
        return "" if value is None else _normalise(str(self.field.prepare_value(value)))


class EditForm(forms.ModelForm[Any]):
    """For an existing row, `cleaned_data` and `changed_data` hold the edits and nothing else."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance._state.adding:
            for field in self.fields.values():
                if not field.disabled:
                    field.bound_field_class = TrackedField

    def clean(self) -> dict[str, Any]:
        super().clean()
        if tracked := [field for field in self if isinstance(field, TrackedField)]:
            for field in tracked:
                if field.name in self.cleaned_data:
                    self._reconcile(field)
            self.changed_data = [field.name for field in tracked if field.name in self.cleaned_data]
        return self.cleaned_data

    def refuse_edit(self, name: str, reason: str) -> None:
        """Say why this edit comes too late. The next save leaves it out."""
        field = cast("TrackedField", self[name])
        field.loaded = field.to_text(self.cleaned_data[name])
        self.add_error(name, f"{reason} Save again to keep your other changes.")

    def _reconcile(self, field: TrackedField) -> None:
        typed = field.to_text(self.cleaned_data[field.name])
        if typed in {field.loaded, field.stored}:
            del self.cleaned_data[field.name]
        elif field.loaded == field.stored:
            return
        elif isinstance(field.field, LinesField):
            try:
                self.cleaned_data[field.name] = field.field.clean(_merge_lines(field, typed))
            except forms.ValidationError as error:
                self.add_error(field.name, error)
        else:
            self.add_error(
                field.name,
                f"While you were editing, someone {_describe_change(field)}."
                " Save again to replace that with what you have here.",
            )
            field.loaded = field.stored


def _normalise(text: str) -> str:
    """Browsers send every line end as CRLF, and Django strips what was typed."""
    return re.sub(r"\r\n?", "\n", text).strip()


def _merge_lines(field: TrackedField, typed: str) -> str:
    loaded, lines = set(field.loaded.splitlines()), typed.splitlines()
    removed = loaded.difference(lines)
    kept = [line for line in field.stored.splitlines() if line not in removed]
    return "\n".join(kept + [line for line in lines if line not in loaded])


def _describe_change(field: TrackedField) -> str:
    if not field.stored:
        return "emptied this"
    if isinstance(field.field.widget, forms.Textarea):
        before, after = _split_items(field.loaded), _split_items(field.stored)
        changes = {"added": after - before, "removed": before - after}
        said = [
            f"{verb} {_quote(', '.join(sorted(items)))}" for verb, items in changes.items() if items
        ]
        return " and ".join(said) or "rearranged this"
    labels = {str(value): label for value, label in getattr(field.field, "choices", ())}
    return f"changed this to {_quote(labels.get(field.stored, field.stored))}"


def _split_items(text: str) -> set[str]:
    return {item.strip() for item in re.split(r"[\n,;]", text)} - {""}


def _quote(text: str) -> str:
    return f"“{Truncator(text).chars(QUOTED_CHARACTERS)}”"
