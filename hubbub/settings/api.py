"""Django REST framework and the OpenAPI reference."""

from hubbub.settings.base import PUBLIC_URL

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["core.http.formats.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["core.http.formats.Renderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "core.http.api.handle_exception",
    "UNAUTHENTICATED_USER": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Hubbub",
    "DESCRIPTION": "Nested comments and live comments for any website.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVERS": [{"url": PUBLIC_URL}],
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/",
    "SWAGGER_UI_DIST": "SIDECAR",
    "POSTPROCESSING_HOOKS": [
        "hubbub.openapi.add_summaries",
        "hubbub.openapi.add_hot_routes",
        "hubbub.openapi.add_refusals",
    ],
}
