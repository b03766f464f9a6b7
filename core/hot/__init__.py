"""Hot routes: plain ASGI handlers that answer before Django's middleware is reached."""

from core.hot.request import Request
from core.hot.response import CORS, Response, json_response, refusal_response
from core.hot.routes import Route, Router, get, mount, post, socket
from core.hot.types import App, Receive, Scope, Send

__all__ = [
    "CORS",
    "App",
    "Receive",
    "Request",
    "Response",
    "Route",
    "Router",
    "Scope",
    "Send",
    "get",
    "json_response",
    "mount",
    "post",
    "refusal_response",
    "socket",
]
