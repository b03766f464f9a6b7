"""What stands in front of django-allauth's pages."""

from allauth.account import views
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse


def reset_password(request: HttpRequest) -> HttpResponse:
    if not settings.MAIL_ENABLED:
        return TemplateResponse(request, "account/password_reset_no_mail.html")
    response: HttpResponse = views.password_reset(request)
    return response
