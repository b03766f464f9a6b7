from csp.decorators import csp_update
from django.http import HttpResponse

from hubbub.middleware import PolicyMiddleware


def test_only_staff_pages_may_compile_scripts_and_a_views_additions_are_kept(rf):
    view = csp_update({"script-src": ["https://cdn.example"]})(lambda _: HttpResponse())

    staff, public = (PolicyMiddleware(view)(rf.get(path)) for path in ("/admin/", "/demo/"))

    assert "script-src 'self' 'unsafe-eval' https://cdn.example" in staff["Content-Security-Policy"]
    assert "unsafe" not in public["Content-Security-Policy"]
    assert "Content-Security-Policy-Report-Only" not in staff
