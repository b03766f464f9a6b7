from django.contrib import admin
from django.urls import path

from moderation.console import views

_BASE = "admin/live/video/<str:video_id>/console/"

urlpatterns = [
    path(_BASE, admin.site.admin_view(views.page), name="console"),
    path(f"{_BASE}feed", admin.site.admin_view(views.feed), name="console_feed"),
    path(f"{_BASE}chart", admin.site.admin_view(views.chart), name="console_chart"),
    path(f"{_BASE}act", admin.site.admin_view(views.act), name="console_act"),
]
