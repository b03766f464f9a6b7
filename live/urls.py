from django.urls import path

from live.api import views
from live.views import watch

urlpatterns = [
    path("videos", views.Videos.as_view()),
    path("videos/<str:video>", views.VideoChange.as_view()),
    path("follows", views.Follows.as_view()),
    path("follows/<str:user>", views.Following.as_view()),
    path("live/<str:video>", watch, name="watch"),
]
