"""Accepting an invitation."""

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth import login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from sites import invitations
from sites.forms import JoinForm
from sites.models import Account


@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    """Someone who is signed in takes the role; anyone else makes an account or signs in first."""
    invitation = invitations.get_invitation(key)
    account = request.user if isinstance(request.user, Account) else None
    is_post = request.method == "POST"
    form = JoinForm(request.POST if is_post else None, instance=Account(email=invitation.email))
    if is_post and (account or form.is_valid()):
        with transaction.atomic():
            joining = account or form.save()
            invitations.accept(invitation=invitation, account=joining)
        if not account:
            login(request, joining, settings.AUTHENTICATION_BACKENDS[0])
        messages.success(request, f"Welcome to {invitation.site}.")
        return redirect("admin:index")
    context = {"title": f"Join {invitation.site}", "invitation": invitation, "form": form}
    return render(request, "sites/join.html", admin.site.each_context(request) | context)
