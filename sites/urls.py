from django.urls import path

from sites import api, views

urlpatterns = [
    path("sessions", api.Sessions.as_view()),
    path("sessions/current", api.CurrentSession.as_view()),
    path("accounts/join/<str:key>", views.join, name="join"),
]
