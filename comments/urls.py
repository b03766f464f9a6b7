from django.urls import path

from comments.api import views

urlpatterns = [
    path("comments/mine", views.Mine.as_view()),
    path("comments/preview", views.Preview.as_view()),
    path("comments/<str:comment>", views.OwnComment.as_view()),
    path("comments/<str:comment>/source", views.CommentSource.as_view()),
    path("comments/<str:comment>/vote", views.Votes.as_view()),
]
