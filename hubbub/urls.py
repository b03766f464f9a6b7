"""Every address: hot routes, which are tried first, and Django's."""

from importlib.util import find_spec

from django.conf import settings
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

import comments.routing
import hubbub.assets
import hubbub.routing
import live.routing
import signin.routing

hot_routes = [
    *comments.routing.routes,
    *live.routing.routes,
    *signin.routing.routes,
    *hubbub.assets.routes,
    *hubbub.routing.routes,
]

urlpatterns = [
    *(path("", include(f"{app}.urls")) for app in settings.HUBBUB_APPS if find_spec(f"{app}.urls")),
    path("api/schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path(
        "api/docs", SpectacularSwaggerSplitView.as_view(template_name="api_docs.html"), name="docs"
    ),
    path("admin", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", admin.site.urls),
]

handler404 = "core.http.middleware.not_found"
