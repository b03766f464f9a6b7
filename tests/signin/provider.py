"""An OpenID Connect provider on loopback, which checks the client's secret and PKCE."""

import base64
import hashlib
import html
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import pytest

from hubbub.settings.signin import read_provider


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        url, issuer = urlsplit(self.path), self.server.issuer
        if url.path == "/.well-known/openid-configuration":
            names = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
            self.answer({"issuer": issuer} | {name: f"{issuer}/{name}" for name in names})
        elif url.path == "/authorization_endpoint":
            self.ask_consent(dict(parse_qsl(url.query)))
        elif self.headers["Authorization"] == "Bearer access":
            self.answer(self.server.claims)
        else:
            self.answer({}, 404)

    def ask_consent(self, query):
        code = secrets.token_hex()
        self.server.challenges[code] = query["code_challenge"]
        back = html.escape(f"{query['redirect_uri']}?{urlencode({'state': query['state']})}&")
        self.answer(
            f'<a href="{back}code={code}">Allow</a> <a href="{back}error=access_denied">Deny</a>'
        )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        if (self.server.challenges.pop(form["code"], ""), "s3") != (
            challenge,
            form["client_secret"],
        ):
            self.answer({"error": "invalid_grant"}, 400)
            return
        now = int(time.time())
        claims = {"iss": self.server.issuer, "aud": "hubbub", "iat": now, "exp": now + 60}
        signed = jwt.encode(claims | self.server.claims, secrets.token_hex())
        self.answer({"access_token": "access", "token_type": "Bearer", "id_token": signed})

    def answer(self, body, status=200):
        is_page = isinstance(body, str)
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.end_headers()
        self.wfile.write((body if is_page else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(settings, monkeypatch):
    """Configures "acme" as an operator would. `provider.claims` is who signs in there."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.issuer = f"http://localhost:{server.server_port}"
        server.challenges = {}
        server.claims = {
            "sub": "42",
            "name": "Olga Ortiz",
            "email": "olga@example.org",
            "email_verified": True,
        }
        for name, value in {"CLIENT_ID": "hubbub", "SECRET": "s3", "ISSUER": server.issuer}.items():
            monkeypatch.setenv(f"HUBBUB_OAUTH_ACME_{name}", value)
        settings.OAUTH_PROVIDERS = {"acme": read_provider("acme")}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
