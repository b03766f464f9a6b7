from django.urls import path

from privacy import api

urlpatterns = [
    path("account", api.OwnAccount.as_view()),
    path("account/data", api.AccountData.as_view()),
]
