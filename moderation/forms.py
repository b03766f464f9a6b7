"""What the queue, the console, People, the log and the overview take in."""

import re
from typing import Any, NamedTuple

from django import forms

from core.refusals import BadInput
from moderation.acts import ACTS, Removal, Terms
from moderation.api import MAX_BAN_MINUTES
from moderation.models import MAX_REASON_CHARACTERS, UNDO
from moderation.search import TABS, Cursor, Search
from posting.kinds import Scope
from sites.access import site_key

MAX_POSTS_PER_ACT = 200
BAN_LENGTHS = {
    "": "For good",
    "10": "For 10 minutes",
    "60": "For an hour",
    "1440": "For a day",
    "10080": "For a week",
    "43200": "For 30 days",
}
BAN_EFFECT = (
    "Any ban removes their live chat, held or published: from shows that are live if it is for a "
    "time, and from replays too if it is for good."
)
_REMOVALS = {
    Removal.CITED.value: "Remove this one, and their live chat",
    Removal.CHAT.value: "Remove their live chat only",
    Removal.ALL.value: "Remove all their comments",
}
_INPUT = {"class": "hb-input"}


def read(form: forms.BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise BadInput("invalid", f"{form[name].label}: {errors[0]}")
    return form.cleaned_data


def _search_box(label: str) -> forms.CharField:
    attrs = {**_INPUT, "placeholder": label, "aria-label": label}
    return forms.CharField(
        label=label, required=False, max_length=300, widget=forms.SearchInput(attrs)
    )


def _hidden() -> forms.CharField:
    return forms.CharField(required=False, max_length=100, widget=forms.HiddenInput)


class ScopeForm(forms.Form):
    site = _search_box("Site")

    def __init__(self, data: Any, scope: Scope) -> None:
        super().__init__(data, auto_id=False)
        self.has_many_sites = scope is None or len(scope) > 1
        self._scope = scope
        if not self.has_many_sites:
            self.fields["site"].widget = forms.HiddenInput()

    def get_scope(self) -> Scope:
        """The account's sites, or the one of them that it asked for."""
        if not (name := site_key(read(self)["site"])):
            return self._scope
        return [name] if self._scope is None or name in self._scope else []


class SearchForm(ScopeForm):
    q = _search_box("Search the text")
    by = _search_box("Author")
    page = _search_box("Page or video")
    tab = forms.ChoiceField(
        choices=[(name, name) for name in TABS], required=False, widget=forms.HiddenInput
    )
    author = _hidden()
    place = _hidden()
    field_order = ("q", "by", "page", "site")

    def get_search(self) -> Search:
        asked = read(self)
        return Search(
            scope=self.get_scope(),
            tab=asked["tab"] or ("all" if asked["author"] else "review"),
            author=asked["author"],
            place=asked["place"],
            text=asked["q"],
            name=asked["by"],
            title=asked["page"],
        )


class CursorForm(forms.Form):
    before = _hidden()

    def clean_before(self) -> Cursor | None:
        created, _, post_id = self.cleaned_data["before"].partition("_")
        return Cursor(forms.DateTimeField().clean(created), post_id) if created else None


class BanForm(forms.Form):
    """The terms of an act. All but the reason are a ban's."""

    minutes = forms.IntegerField(
        label="How long",
        required=False,
        min_value=1,
        max_value=MAX_BAN_MINUTES,
        widget=forms.Select(_INPUT, BAN_LENGTHS.items()),
    )
    remove = forms.ChoiceField(
        label="Comments",
        choices=[choice for choice in _REMOVALS.items() if choice[0] != Removal.CITED],
        required=False,
        widget=forms.Select(_INPUT),
    )
    reason = forms.CharField(
        label="Reason, for the log",
        required=False,
        max_length=MAX_REASON_CHARACTERS,
        widget=forms.TextInput(_INPUT),
    )

    def get_terms(self) -> Terms:
        asked = read(self)
        return Terms(asked["reason"], asked["minutes"], Removal(asked["remove"] or Removal.CHAT))


class Shown(NamedTuple):
    """A comment as a browser shows it, sent as KEY@REVISION or KEY@REVISION@STAMP."""

    key: str
    revision: int | None
    stamp: str


class ShownField(forms.CharField):
    def clean(self, value: Any) -> Shown:
        parts = re.fullmatch(r"([^@]+)(?:@([0-9]{1,10})(?:@(.*))?)?", super().clean(value))
        if parts is None:
            raise forms.ValidationError("That does not name a comment.")
        key, revision, stamp = parts.groups()
        return Shown(key, int(revision) if revision else None, stamp or "")


class ListField(forms.Field):
    """A name that is sent many times over."""

    widget = forms.MultipleHiddenInput

    def __init__(self, each: forms.Field) -> None:
        super().__init__(required=False)
        self.each = each

    def to_python(self, value: Any) -> list[Any]:
        if len(value) > MAX_POSTS_PER_ACT:
            raise forms.ValidationError(f"Choose at most {MAX_POSTS_PER_ACT} at a time.")
        return [self.each.clean(item) for item in value]


class ShownForm(forms.Form):
    """The comments that the browser wants back, as they now stand."""

    shown = ListField(ShownField())


class UndoForm(forms.Form):
    entries = ListField(forms.IntegerField(min_value=1, max_value=2**63 - 1))


class ActForm(BanForm, UndoForm):
    """An act on some `posts`, or the undo of some `entries`."""

    act = forms.ChoiceField(choices=[(name, name) for name in (*ACTS, UNDO)])
    posts = ListField(ShownField())
    remove = forms.ChoiceField(
        label="Comments", choices=_REMOVALS.items(), required=False, widget=forms.Select(_INPUT)
    )
