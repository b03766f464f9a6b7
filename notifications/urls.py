from django.urls import path

from notifications import api, views

urlpatterns = [
    path("account/mail", api.ReplyMail.as_view()),
    path("mail/confirm/<str:key>", views.confirm),
    path("mail/stop/<str:key>", views.stop, {"act": "stop"}),
    path("mail/mute/<str:key>", views.stop, {"act": "mute"}),
]
