from django.urls import path

from comments import api

urlpatterns = [
    path("comments/mine", api.Mine.as_view()),
    path("comments/preview", api.Preview.as_view()),
    path("comments/<str:comment>", api.OwnComment.as_view()),
    path("comments/<str:comment>/source", api.Source.as_view()),
    path("comments/<str:comment>/vote", api.Votes.as_view()),
]
