"""Every address: hot routes, which are tried first, and Django's."""

from importlib import import_module
from importlib.util import find_spec

from django.conf import settings
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from core.hot import Route

hot_routes: list[Route] = [
    route
    for name in ["hubbub.assets", *(f"{app}.routing" for app in ["hubbub", *settings.HUBBUB_APPS])]
    if find_spec(name)
    for route in import_module(name).routes
]

urlpatterns = [
    *(path("", include(f"{app}.urls")) for app in settings.HUBBUB_APPS if find_spec(f"{app}.urls")),
    path("api/schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(), name="docs"),
    path("admin", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", admin.site.urls),
]

handler404 = "core.middleware.not_found"
