"""What the queue, a person's page and the overview take in."""

from typing import Any

from django import forms

from core.refusals import BadInput
from moderation.acts import Removal, Terms
from moderation.models import MAX_REASON_CHARACTERS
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


class SiteForm(forms.Form):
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


class SearchForm(SiteForm):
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
    minutes = forms.ChoiceField(
        label="How long", choices=BAN_LENGTHS.items(), required=False, widget=forms.Select(_INPUT)
    )
    remove = forms.ChoiceField(
        label="Comments",
        choices=[("", "Remove their live chat only"), ("all", "Remove all their comments")],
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
        minutes = int(asked["minutes"] or 0) or None
        return Terms(asked["reason"], minutes, Removal(asked["remove"] or Removal.CHAT))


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


class ActForm(BanForm):
    """`shown` names the cards that the browser wants back, as they stand after the act."""

    act = forms.CharField()
    posts = ListField(forms.CharField())
    shown = ListField(forms.CharField())
    entries = ListField(forms.IntegerField(min_value=1, max_value=2**63 - 1))
    remove = forms.ChoiceField(
        label="Comments",
        choices=[
            (Removal.CITED, "Remove this one, and their live chat"),
            ("all", "Remove all their comments"),
            ("", "Remove their live chat only"),
        ],
        initial=Removal.CITED,
        required=False,
        widget=forms.Select(_INPUT),
    )
