"""A reader's own data on a site."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from core.refusals import BadToken
from privacy.actions import delete_account
from privacy.personal_data import describe_account
from sites.api import SiteView
from sites.limits import check_limit

FRESH_SIGN_IN = timedelta(minutes=10)
DOWNLOADS_PER_MINUTE = 10


class FreshView(SiteView):
    """Needs a recent sign-in, except from a guest, who could never sign in as themselves again."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method not in self.allowed_methods or self.commenter.is_guest:
            return
        if timezone.now() - self.session.created > FRESH_SIGN_IN:
            raise BadToken("stale_sign_in", "Sign in again first, to show that it is you.")


class AccountData(FreshView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """All that the site holds about the reader. Needs a sign-in of the last 10 minutes."""
        check_limit(f"account-data:{self.commenter.id}", DOWNLOADS_PER_MINUTE, 60)
        return Response(describe_account(self.commenter))


class Account(FreshView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Delete the reader's account on the site. Needs a sign-in of the last 10 minutes."""
        delete_account(self.commenter)
        return Response(status=204)
