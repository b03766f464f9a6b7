"""The admin's login page. django-allauth's own tables are no one's business there."""

from allauth.account import admin as account_admin
from allauth.socialaccount import admin as social_admin
from django.contrib import admin

from signin.staff_forms import LoginForm

admin.site.login_form = LoginForm
admin.site.login_template = "signin/login.html"
admin.site.unregister(
    [
        account_admin.EmailAddress,
        social_admin.SocialAccount,
        social_admin.SocialApp,
        social_admin.SocialToken,
    ]
)
