"""The forms of staff accounts: django-allauth's, in the admin's look."""

from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy
from unfold.forms import AuthenticationForm
from unfold.widgets import INPUT_CLASSES

from signin.staff import forget_former_holders
from sites.models import Account
from sites.names import MAX_NAME_CHARACTERS


class LoginForm(AuthenticationForm):  # type: ignore[misc]
    """The admin's own form, with allauth's limits on attempts. It only checks the password."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = gettext_lazy("E-mail address")

    def clean(self) -> dict[str, str]:
        credentials: dict[str, str] = self.cleaned_data
        if not self.errors:
            self.user_cache = get_adapter().authenticate(self.request, **credentials)
            if self.user_cache is None:
                raise forms.ValidationError(gettext_lazy("Wrong e-mail address or password."))
        return credentials


class _AdminLook(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.widget.attrs |= {"class": " ".join(INPUT_CLASSES), "placeholder": ""}
            field.help_text = "At least 8 characters." if name == "password1" else ""
            if name == "email":
                field.label = "E-mail address"


class SignupForm(_AdminLook, allauth.SignupForm):  # type: ignore[misc]
    name = forms.CharField(max_length=MAX_NAME_CHARACTERS)

    field_order = ("name", "email", "password1", "password2")

    def validate_unique_email(self, email: str) -> Any:
        forget_former_holders(email)
        return super().validate_unique_email(email)

    def signup(self, request: HttpRequest, account: Account) -> None:
        account.name = self.cleaned_data["name"]
        account.save(update_fields=["name"])


class ChangePasswordForm(_AdminLook, allauth.ChangePasswordForm):  # type: ignore[misc]
    pass


class ResetPasswordKeyForm(_AdminLook, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    pass


class ResetPasswordForm(_AdminLook, allauth.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        email: str = super().clean_email().lower()
        # allauth also knows an account by the addresses that it used to have.
        self.users = list(Account.objects.filter(email=email, is_active=True))
        return email
