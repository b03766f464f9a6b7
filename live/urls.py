from django.urls import path

from live import api

urlpatterns = [
    path("videos", api.Videos.as_view()),
    path("videos/<video>", api.VideoChange.as_view()),
    path("follows", api.Follows.as_view()),
    path("follows/<user>", api.Following.as_view()),
]
