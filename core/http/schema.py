"""Describing hot routes in OpenAPI, from the same msgspec types that they read and write."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import msgspec

JSON = "application/json"


@dataclass(frozen=True)
class Operation:
    """`query` maps names to types, and a name that ends in "?" is optional.

    A response is a msgspec type, None for no body, or a media type such as "text/html".
    """

    summary: str
    responses: Mapping[int, Any]
    description: str = ""
    query: Mapping[str, Any] = field(default_factory=dict)
    body: Any = None
    token: bool = False

    def describe(self, path: str, components: dict[str, Any]) -> dict[str, Any]:
        """The OpenAPI operation object. The named types it uses are added to `components`."""

        def schema(shape: Any) -> dict[str, Any]:
            (found,), named = msgspec.json.schema_components(
                [shape], ref_template="#/components/schemas/{name}"
            )
            components.update(named)
            return found

        def content(shape: Any) -> dict[str, Any]:
            if shape is None:
                return {}
            media_type, shape = (shape, str) if isinstance(shape, str) else (JSON, shape)
            return {"content": {media_type: {"schema": schema(shape)}}}

        def parameter(place: str, name: str, shape: Any) -> dict[str, Any]:
            bare = name.removesuffix("?")
            return {"in": place, "name": bare, "required": name == bare, "schema": schema(shape)}

        return {
            "summary": self.summary,
            "description": self.description,
            "tags": [path.split("/")[1]],
            "security": [{"token": []}] if self.token else [],
            "parameters": [
                *(parameter("path", name, str) for name in re.findall(r"\{(\w+)\}", path)),
                *(parameter("query", name, shape) for name, shape in self.query.items()),
            ],
            "responses": {
                str(status): {"description": HTTPStatus(status).phrase, **content(shape)}
                for status, shape in self.responses.items()
            },
            **({"requestBody": content(self.body)} if self.body else {}),
        }
