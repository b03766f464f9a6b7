"""Every route that the application has, as (method, pattern), and the one that a path reaches."""

import re

from django.urls import URLResolver, get_resolver, resolve

from hubbub.urls import hot_routes


def list_routes():
    hot = {(route.method, route.path) for route in hot_routes}
    return {*hot, *get_django_routes(get_resolver().url_patterns)}


def get_django_routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern).removeprefix("^")
        if isinstance(each, URLResolver):
            yield from get_django_routes(each.url_patterns, route)
        else:
            yield from name_routes(route, each.callback)


def name_routes(route, view, only=None):
    """An API view counts once for each of its methods, and any other view once."""
    view = getattr(view, "cls", None)
    methods = [m for m in ("GET", "POST", "PUT", "PATCH", "DELETE") if hasattr(view, m.lower())]
    route = route.strip("^$")
    return [(method, route) for method in methods if only in {None, method}] or [("", route)]


def find_route(method, path):
    for route in hot_routes:
        pattern = re.sub(r"\{\w+\}", "[^/]+", re.sub(r"\{\w+\.{3}\}", ".+", route.path))
        if route.method == method and re.fullmatch(pattern, path):
            return [(method, route.path)]
    match = resolve(path)
    return name_routes(match.route, match.func, only=method)
