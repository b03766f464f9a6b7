"""The one place where the content security policy is loosened."""

from collections.abc import Callable

from csp.constants import SELF, UNSAFE_EVAL, UNSAFE_INLINE
from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponseBase

View = Callable[[HttpRequest], HttpResponseBase]

STAFF_PATHS = ("/admin/", "/accounts/")


def staff_policy(get_response: View) -> View:
    """Unfold's pages run on Alpine, which compiles attributes. Inline scripts stay forbidden."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.path_info.startswith(STAFF_PATHS):
            additions = dict(getattr(response, "_csp_update", {}))
            for directive, source in (("script-src", UNSAFE_EVAL), ("style-src", UNSAFE_INLINE)):
                additions[directive] = [SELF, source, *additions.get(directive, ())]
            csp_update(additions)(lambda _: response)(request)
        return response

    return middleware
