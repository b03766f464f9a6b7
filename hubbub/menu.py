"""The admin's sidebar. An entry shows to those whom its page lets in."""

from typing import Any

from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse

MENU = {
    "Moderate": [
        ("Queue", "inbox", "moderation.Queue"),
        ("People", "group", "moderation.Person"),
        ("Log", "history", "moderation.LogEntry"),
    ],
    "Publish": [
        ("Pages", "article", "comments.Page"),
        ("Videos", "live_tv", "live.Video"),
    ],
    "Set up": [
        ("Sites", "language", "sites.Site"),
        ("Imports", "move_to_inbox", "transfer.ImportJob"),
        ("Mail", "mail", "notifications.Watch"),
        ("Accounts", "badge", "sites.Account"),
    ],
}
BADGES = {"moderation.Queue": "moderation.dashboard.count_badge"}


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    overview = {"title": "Overview", "icon": "space_dashboard", "link": reverse("admin:index")}
    groups: list[dict[str, Any]] = [{"items": [overview]}]
    for heading, entries in MENU.items():
        items = []
        for title, icon, label in entries:
            page = admin.site.get_model_admin(apps.get_model(label))
            if page.has_module_permission(request):
                link = reverse(f"admin:{page.opts.app_label}_{page.opts.model_name}_changelist")
                badge = {"badge": BADGES[label]} if label in BADGES else {}
                items.append({"title": title, "icon": icon, "link": link, **badge})
        if items:
            groups.append({"title": heading, "items": items})
    return groups
