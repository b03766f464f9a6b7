"""Staff accounts. Only the operator sees them."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from unfold.admin import TabularInline
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from sites.admin.base import EditAdmin
from sites.edits import EditForm
from sites.models import Role

admin.site.unregister(Group)  # Rights come from roles on sites.


class AccountForm(EditForm, UserChangeForm):  # type: ignore[misc]
    pass


class RoleForm(EditForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A role that was taken away meanwhile is passed over, like an empty row.
        if self.instance.pk is None and self.data.get(self.add_prefix("id")):
            self.empty_permitted, self.changed_data = True, []


class RoleInline(TabularInline):  # type: ignore[misc]
    model = Role
    form = RoleForm
    autocomplete_fields = ("site",)
    extra = 0


class AccountAdmin(UserAdmin, EditAdmin):  # type: ignore[type-arg]
    form = AccountForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    fieldsets = ((None, {"fields": ("email", "name", "password", "is_active", "is_superuser")}),)
    add_fieldsets = ((None, {"fields": ("email", "name", "password1", "password2")}),)
    inlines = (RoleInline,)
    list_display = ("email", "name", "is_superuser", "is_active", "last_login")
    list_filter = ("is_superuser", "is_active")
    list_per_page = 50
    search_fields = ("email", "name")
    ordering = ("email",)
    filter_horizontal = ()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """An account is switched off instead, so that the moderation log keeps its names."""
        return False
