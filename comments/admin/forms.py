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


@contextmanager
def _beside_the_field() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(refusal.detail) from refusal


class PageForm(forms.ModelForm[Page]):
    aliases = forms.CharField(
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
        self.initial["aliases"] = "\n".join(keys.values_list("key", flat=True))

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        if url and url != self.instance.url:
            with _beside_the_field():
                check_key_on_site(self.instance.site, url := clean_url(url))
        return url

    def clean_aliases(self) -> set[str]:
        lines = filter(str.strip, self.cleaned_data["aliases"].splitlines())
        with _beside_the_field():
            check_keys(self.instance, keys := set(map(normalise_key, lines)))
        return keys


class MoveForm(forms.Form):
    """`target` is the page that already has the new key, if any."""

    to = forms.CharField(label="New URL or id", widget=UnfoldAdminTextInputWidget)

    def __init__(self, page: Page, data: Any = None) -> None:
        super().__init__(data)
        self.page = page
        self.target: Page | None = None

    def clean_to(self) -> str:
        to: str = self.cleaned_data["to"]
        with _beside_the_field():
            key = normalise_key(to)
            if not (page_id := find_page_id(self.page.site_id, key)):
                check_key_on_site(self.page.site, key)
            elif page_id != self.page.id:
                self.target = Page.objects.get(id=page_id)
        return to
