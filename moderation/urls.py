from django.urls import include, path

from moderation import api

_VIEWS: dict[str, type[api.PostView]] = {
    **{name: api.act_view(name) for name in api.ACTS},
    "ban": api.BanView,
    "report": api.ReportView,
}

urlpatterns = [
    *(
        path(f"{prefix}comments/<str:comment>/{name}", view.as_view())
        for prefix in ("", "videos/<str:video>/")
        for name, view in _VIEWS.items()
    ),
    path("", include("moderation.console.urls")),
]
