"""The base of every API view that takes a token."""

from functools import cached_property
from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework.request import Request

from core.http.api import ApiView
from sites import tokens
from sites.access import check_origin
from sites.models import Commenter


class _NeedsToken(AutoSchema):
    def get_auth(self) -> list[dict[str, list[str]]]:
        return [{"token": []}]


class SiteView(ApiView):
    """Checks the token, and the Origin against the token's site, before anything else."""

    schema = _NeedsToken()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method in self.allowed_methods:
            check_origin(self.commenter.site, self.origin)

    @cached_property
    def session(self) -> tokens.Session:
        return tokens.get_token(self.token)

    @property
    def commenter(self) -> Commenter:
        return self.session.commenter
