from django.urls import path

from sites import api

urlpatterns = [
    path("sessions", api.Sessions.as_view()),
    path("sessions/current", api.CurrentSession.as_view()),
]
