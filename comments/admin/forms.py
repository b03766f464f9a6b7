"""The admin's forms for a page."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldAdminTextInputWidget

from comments.access import check_key_on_site, find_page_id
from comments.actions.pages import check_keys
from comments.keys import clean_url, normalise_key
from comments.models import Page
from core.refusals import Refusal
from sites.edits import EditForm, LinesField
from sites.forms import as_field_error


class KeysField(LinesField):
    def clean(self, value: Any) -> list[str]:
        lines = filter(str.strip, super().clean(value).splitlines())
        with as_field_error():
            return list(dict.fromkeys(map(normalise_key, lines)))


class PageForm(EditForm):
    aliases = KeysField(
        label="Ids and URLs",
        widget=UnfoldAdminTextareaWidget(attrs={"rows": 4}),
        help_text="One a line. The widget shows this thread under each of them.",
    )

    class Meta:
        model = Page
        fields = ("title", "url", "aliases", "closed")
        widgets = {"url": UnfoldAdminTextInputWidget}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        keys = self.instance.keys.filter(site_id=self.instance.site_id).order_by("id")
        self.initial["aliases"] = list(keys.values_list("key", flat=True))

    def clean(self) -> dict[str, Any]:
        """Only edits are checked: what was left alone may have stopped being allowed."""
        edits = super().clean()
        if edits.get("url"):
            with self._refusing("url"):
                edits["url"] = clean_url(edits["url"])
                check_key_on_site(self.instance.site, edits["url"])
        if "aliases" in edits:
            with self._refusing("aliases"):
                check_keys(self.instance, edits["aliases"])
        return edits

    @contextmanager
    def _refusing(self, name: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.add_error(name, refusal.detail)


class MoveForm(forms.Form):
    """`target` is the page that already has the new key, if any."""

    to = forms.CharField(label="New URL or id", widget=UnfoldAdminTextInputWidget)

    def __init__(self, page: Page, data: Any = None) -> None:
        super().__init__(data)
        self.page = page
        self.target: Page | None = None

    def clean_to(self) -> str:
        to: str = self.cleaned_data["to"]
        with as_field_error():
            key = normalise_key(to)
            if not (page_id := find_page_id(self.page.site_id, key)):
                check_key_on_site(self.page.site, key)
            elif page_id != self.page.id:
                self.target = Page.objects.get(id=page_id)
        return to
