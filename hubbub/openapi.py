"""The parts of the OpenAPI schema that Django REST framework cannot see."""

import re
from typing import Any

from core.hot.routes import SOCKET
from core.http.schema import JSON
from hubbub.urls import hot_routes

REFUSALS = {
    400: "Bad input.",
    401: "The token is missing, expired or revoked.",
    403: "Banned, not allowed, or sent from an origin that the site has not allowed.",
    404: "Missing, or another site's.",
    408: "The body did not arrive in time.",
    409: "Someone else got there first.",
    413: "The body is too large.",
    429: "Too many requests. `Retry-After` says how many seconds to wait.",
    503: "A service that this needs is away.",
}


def add_summaries(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """The first paragraph of a view's docstring is its summary."""
    for operations in result["paths"].values():
        for operation in operations.values():
            if "summary" not in operation:
                summary, _blank, rest = operation.get("description", "").partition("\n\n")
                operation.update(summary=summary.removesuffix("."), description=rest)
    return result


def add_hot_routes(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    components = result["components"].setdefault("schemas", {})
    for route in hot_routes:
        if route.schema:
            method = "get" if route.method == SOCKET else route.method.lower()
            operation = route.schema.describe(route.path, components)
            operation["operationId"] = method + re.sub(r"\W+", "_", route.path).rstrip("_")
            result["paths"].setdefault(route.path, {})[method] = operation
    result["paths"] = dict(sorted(result["paths"].items()))
    return result


def add_refusals(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Refusal"] = {
        "type": "object",
        "properties": {"code": {"type": "string"}, "detail": {"type": "string"}},
        "required": ["code", "detail"],
    }
    content = {JSON: {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, meaning in REFUSALS.items():
                response = {"description": meaning, "content": content}
                operation["responses"].setdefault(str(status), response)
    return result
