"""A reader's own data on a site."""

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from privacy.actions import delete_account
from privacy.personal_data import describe_account
from sites.api import HasFreshSignIn, IsFromAllowedOrigin, SiteView
from sites.limits import check_limit

DOWNLOADS_PER_MINUTE = 10


class AccountData(SiteView):
    permission_classes = (IsFromAllowedOrigin, HasFreshSignIn)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """All that the site holds about the reader. Needs a sign-in of the last 10 minutes."""
        check_limit(f"account-data:{self.commenter.id}", DOWNLOADS_PER_MINUTE, 60)
        return Response(describe_account(self.commenter))


class OwnAccount(SiteView):
    permission_classes = (IsFromAllowedOrigin, HasFreshSignIn)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Delete the reader's account on the site. Needs a sign-in of the last 10 minutes."""
        delete_account(self.commenter)
        return Response(status=204)
