from django.urls import path

from live import api, pages

urlpatterns = [
    path("videos", api.Videos.as_view()),
    path("videos/<str:video>", api.VideoChange.as_view()),
    path("follows", api.Follows.as_view()),
    path("follows/<str:user>", api.Following.as_view()),
    path("live/<str:video>", pages.watch, name="watch"),
]
