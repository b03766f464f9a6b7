"""The forms that owners and invited staff fill in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm
from unfold import widgets

from core.refusals import Refusal
from sites.edits import EditForm, LinesField
from sites.models import Account, Invitation
from sites.origins import clean_origins, clean_site_name

ADDRESS_TAKEN = (
    "An account with this address already exists. If the address is yours, log in or reset the"
    " password. Failing that, ask whoever runs this install to free it."
)


@contextmanager
def as_field_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(refusal.detail, refusal.code) from refusal


class OriginsField(LinesField):
    widget = widgets.UnfoldAdminTextareaWidget(attrs={"rows": 4, "placeholder": "https://news.org"})

    def clean(self, value: Any) -> list[str]:
        with as_field_error():
            return clean_origins(super().clean(value))


class SiteForm(EditForm):
    origins = OriginsField(
        label="Allowed origins",
        required=False,
        max_length=20_000,
        help_text="The addresses of the websites that may take comments, one a line.",
    )

    class Meta:
        help_texts = {"name": "The site's domain, like news.org. It cannot be changed later."}

    def clean_name(self) -> str:
        with as_field_error():
            return clean_site_name(self.cleaned_data["name"])


class InvitationForm(forms.ModelForm[Invitation]):
    class Meta:
        model = Invitation
        fields = ("email", "kind")
        widgets = {
            "email": widgets.UnfoldAdminEmailInputWidget,
            "kind": widgets.UnfoldAdminSelectWidget,
        }


class JoinForm(BaseUserCreationForm[Account]):
    class Meta:
        model = Account
        fields = ("name", "email")
        error_messages = {"email": {"unique": ADDRESS_TAKEN}}
        widgets = {
            "name": widgets.UnfoldAdminTextInputWidget,
            "email": widgets.UnfoldAdminEmailInputWidget,
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].required = True
        self.fields["password1"].help_text = "At least 8 characters."
        self.fields["password2"].help_text = ""
        for name in ("password1", "password2"):
            attributes = {"autocomplete": "new-password"}
            self.fields[name].widget = widgets.UnfoldAdminPasswordWidget(attributes)
