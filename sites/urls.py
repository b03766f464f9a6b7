from django.urls import path

from sites import views

urlpatterns = [
    path("accounts/join/<str:key>", views.join, name="join"),
]
