from django.urls import include, path

from moderation import api
from moderation.acts import ACTS
from posting.kinds import KINDS

_VIEWS = {name: api.make_act_view(act) for name, act in ACTS.items()} | {"report": api.ReportView}

urlpatterns = [
    *(
        path(f"{kind.route}/{name}", view.as_view(kind=kind.name))
        for kind in KINDS.values()
        for name, view in _VIEWS.items()
    ),
    path("", include("moderation.console.urls")),
]
