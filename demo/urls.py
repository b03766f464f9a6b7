from django.urls import path

from demo import views

urlpatterns = [
    path("", views.home, name="home"),
    path("demo/", views.article, name="demo-article"),
    path("demo/live", views.live, name="demo-live"),
    path("demo/audience", views.audience, name="demo-audience"),
]
