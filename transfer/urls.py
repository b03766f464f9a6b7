from django.urls import path

from transfer import api

urlpatterns = [
    path("account", api.Account.as_view()),
    path("account/data", api.AccountData.as_view()),
]
