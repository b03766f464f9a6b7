"""The base of every admin page that shows a site's rows."""

from collections.abc import Collection
from typing import Any, cast

from django import forms
from django.contrib.admin.utils import unquote
from django.db import models
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from core.db.transactions import site_transaction
from sites.access import STAFF, get_site_ids
from sites.models import Account, Site

MAX_SITES_IN_MENU = 50


def get_account(request: HttpRequest) -> Account:
    return cast("Account", request.user)


def get_scope(request: HttpRequest, roles: Collection[str] = STAFF) -> list[str] | None:
    """The sites that this request may touch, or None for all. Looked up once a request."""
    if not request.user.is_authenticated:
        return []
    scopes: dict[frozenset[str], list[str] | None] = vars(request).setdefault("_site_scopes", {})
    if (key := frozenset(roles)) not in scopes:
        scopes[key] = get_site_ids(get_account(request), roles)
    return scopes[key]


def get_scoped_site(request: HttpRequest, name: str, roles: Collection[str] = STAFF) -> Site:
    scope = get_scope(request, roles)
    site = Site.objects.filter(name=name).first() if scope is None or name in scope else None
    if site is None:
        raise Http404
    return site


class SiteChoiceField(forms.ModelChoiceField[Site]):
    def label_from_instance(self, site: Site) -> str:
        """The name leads, since any owner can give a site the title of another."""
        return f"{site.name} ({site.title})" if site.title else site.name


def site_field(request: HttpRequest, roles: Collection[str]) -> SiteChoiceField:
    """A menu of the account's few sites, or a box for the name where there are too many."""
    scope = get_scope(request, roles)
    sites = Site.objects.all() if scope is None else Site.objects.filter(name__in=scope)
    names = list(sites.values_list("name", flat=True)[: MAX_SITES_IN_MENU + 1])
    return SiteChoiceField(
        sites.order_by("name"),
        initial=names[0] if len(names) == 1 else None,
        widget=(
            UnfoldAdminSelectWidget
            if len(names) <= MAX_SITES_IN_MENU
            else UnfoldAdminTextInputWidget(attrs={"placeholder": "news.org"})
        ),
        error_messages={"invalid_choice": "You have no site of that name."},
    )


class EditAdmin(ModelAdmin):  # type: ignore[misc]
    """Holds a row's lock from before its `EditForm` is checked until the edits are saved."""

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> Any:
        if request.method != "POST" or object_id is None:
            return super().changeform_view(request, object_id, *args, **kwargs)
        row = self.get_object(request, unquote(object_id))
        if not (row and self.has_change_permission(request, row)):
            return super().changeform_view(request, object_id, *args, **kwargs)
        with site_transaction(getattr(row, "site_id", str(row.pk)), str(row.pk)):
            self.model._base_manager.select_for_update(no_key=True).filter(pk=row.pk).first()
            return super().changeform_view(request, object_id, *args, **kwargs)


class SiteScopedAdmin(EditAdmin):
    """Shows an account the rows of the sites where it has one of `roles`, and no others.

    It may view and change them. Adding and deleting are off until a subclass turns them on.
    """

    roles: Collection[str] = STAFF
    site_column = "site_id"
    show_full_result_count = False
    list_per_page = 50
    actions: Any = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = super().get_queryset(request)
        scope = get_scope(request, self.roles)
        return rows if scope is None else rows.filter(**{f"{self.site_column}__in": scope})

    def can_enter(self, request: HttpRequest, row: models.Model | None = None) -> bool:
        scope = get_scope(request, self.roles)
        if scope is None:
            return True
        return getattr(row, self.site_column) in scope if row else bool(scope)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.can_enter(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.can_enter(request, obj)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.can_enter(request, obj)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Only listed filters: any other would let a hidden column be guessed, letter by letter."""
        listed = [item[0] if isinstance(item, tuple) else item for item in self.list_filter]
        names = {getattr(item, "parameter_name", item) for item in listed}
        field, _, how = lookup.partition("__")
        is_plain = how in {"", "exact", "gte", "lt", "isnull"}
        return is_plain and field in {*names, "site"}

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.related_model is Site:
            return site_field(request, self.roles)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if getattr(db_field, "related_model", None) is Site:  # With no add or edit buttons.
            return self.formfield_for_foreignkey(db_field, request, **kwargs)
        return super().formfield_for_dbfield(db_field, request, **kwargs)
