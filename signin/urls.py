from allauth.account import views as allauth
from allauth.socialaccount.providers.openid_connect.views import callback
from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path

from signin import api, popup, session_api, views
from signin.staff import in_admin_look

_STAFF_PAGES = [
    ("admin/login/", admin.site.login, "account_login"),
    ("admin/password_change/", allauth.password_change, "account_change_password"),
    ("accounts/signup/", allauth.signup, "account_signup"),
    (r"accounts/confirm/(?P<key>[-:\w]+)/", allauth.confirm_email, "account_confirm_email"),
    ("accounts/reset/", views.reset_password, "account_reset_password"),
    ("accounts/reset/sent/", allauth.password_reset_done, "account_reset_password_done"),
    (
        "accounts/reset/done/",
        allauth.password_reset_from_key_done,
        "account_reset_password_from_key_done",
    ),
    (
        r"accounts/reset/(?P<uidb36>[0-9A-Za-z]{1,12})-(?P<key>[-\w]+)/",
        allauth.password_reset_from_key,
        "account_reset_password_from_key",
    ),
]

urlpatterns = [
    path("sessions", session_api.Sessions.as_view()),
    path("sessions/current", session_api.CurrentSession.as_view()),
    path("sessions/email", api.EmailSessions.as_view()),
    path("sessions/code", api.CodeSessions.as_view()),
    path("signin", popup.popup, name="signin_popup"),
    path("signin/<slug:provider_id>/login/callback/", callback, name="openid_connect_callback"),
    *(re_path(f"^{route}$", in_admin_look(view), name=name) for route, view, name in _STAFF_PAGES),
]
# Ahead of the OIDC callback, whose pattern matches theirs too.
urlpatterns[:0] = [
    path("signin/", include(f"allauth.socialaccount.providers.{key}.urls"))
    for key, app in settings.OAUTH_PROVIDERS.items()
    if app["provider"] == key
]
