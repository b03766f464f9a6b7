"""The one place where the content security policy is loosened."""

from csp.constants import SELF, UNSAFE_EVAL, UNSAFE_INLINE
from csp.middleware import CSPMiddleware, PolicyParts
from django.http import HttpRequest, HttpResponseBase

STAFF_PATHS = ("/admin/", "/accounts/")


class PolicyMiddleware(CSPMiddleware):
    """Unfold's pages run on Alpine, which compiles attributes. Inline scripts stay forbidden."""

    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        if request.path_info.startswith(STAFF_PATHS) and not report_only:
            parts.update = additions = dict(parts.update or {})
            for directive, source in (("script-src", UNSAFE_EVAL), ("style-src", UNSAFE_INLINE)):
                additions[directive] = [SELF, source, *additions.get(directive, ())]
        return parts
