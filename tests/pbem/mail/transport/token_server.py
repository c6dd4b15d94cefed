"""An OAuth2 server on loopback. Each refresh token is good once."""

import base64
import hashlib
import json
import secrets
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

CLIENT = {"client_id": "referee", "client_secret": "secret-of-the-client"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        status, answer = self.server.answer(form)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


class TokenServer(HTTPServer):
    access = "secret-access"
    refresh = challenge = None
    lifetime = 3600
    rotates = True
    down = False
    grants = 0

    def settings(self, folder, provider="google"):
        url = f"http://127.0.0.1:{self.server_port}"
        return CLIENT | {
            "provider": provider,
            "token_file": str(folder / "oauth.json"),
            "authorize_url": f"{url}/authorize",
            "token_url": f"{url}/token",
        }

    def consent(self, url):
        """Where a browser would end up."""
        query = dict(parse_qsl(urlsplit(url).query))
        self.challenge = query["code_challenge"]
        answer = {"code": "secret/code", "state": query["state"]}
        return f"{query['redirect_uri']}/?{urlencode(answer)}"

    def answer(self, form):
        if self.down:
            return 503, str(form)
        if not CLIENT.items() <= form.items():
            return 401, {"error": "invalid_client", "error_description": str(form)}
        first = form["grant_type"] == "authorization_code"
        if not (self.proves(form) if first else form["refresh_token"] == self.refresh):
            return 400, {"error": "invalid_grant", "error_description": str(form)}
        self.grants += 1
        grant = {"access_token": self.access, "expires_in": self.lifetime}
        if first or self.rotates:
            grant["refresh_token"] = self.refresh = f"secret-{secrets.token_hex(8)}"
        return 200, grant

    def proves(self, form):
        digest = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        return (form["code"], digest.decode().rstrip("=")) == ("secret/code", self.challenge)


@contextmanager
def token_server():
    with TokenServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
