"""An OpenID Connect provider on loopback, which holds its client to PKCE and to its secret."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

CLIENT_ID, CLIENT_SECRET = "jurybox", "secret-of-the-client"


def new_key():
    return RSAKey.generate_key(2048, {"kid": "current"})


class Provider:
    """It signs in whoever `claims` describes. They override its own, and None leaves a claim out."""

    def __init__(self):
        self.claims, self.key, self._codes = {}, new_key(), {}
        self.sign = lambda claims: jwt.encode({"alg": "RS256", "kid": "current"}, claims, self.key)
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                status, text = provider._answer(url.path, dict(parse_qsl(url.query or body)), self.headers)
                self.send_response(status)
                self.send_header("Content-Type", "text/html" if text.startswith("<") else "application/json")
                self.end_headers()
                self.wfile.write(text.encode())

            do_POST = do_GET  # noqa: N815

            def log_message(self, *_):
                return

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        # Another site than Jurybox's, as browsers see it.
        self.url = f"http://localhost:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, path, asked, headers):
        if path == "/.well-known/openid-configuration":
            places = {"authorization_endpoint": "authorise", "token_endpoint": "token", "jwks_uri": "keys"}
            return 200, json.dumps(
                {"issuer": self.url} | {name: f"{self.url}/{end}" for name, end in places.items()}
            )
        if path == "/keys":
            return 200, json.dumps(KeySet([self.key]).as_dict(private=False))
        if path == "/authorise":
            self._codes[code := secrets.token_hex(8)] = asked
            back = f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
            return 200, f'<link rel="icon" href="data:,"><a href="{back}">Continue</a>'
        began = self._codes.pop(asked.get("code"), None)
        challenge = base64.urlsafe_b64encode(hashlib.sha256(asked.get("code_verifier", "").encode()).digest())
        client = "Basic " + base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if not began or (began["code_challenge"], headers["Authorization"]) != (
            challenge.decode()[:-1],
            client,
        ):
            return 400, json.dumps({"error": "invalid_grant"})
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT_ID, "nonce": began["nonce"], "iat": now, "exp": now + 300}
        claims = {name: value for name, value in (claims | self.claims).items() if value is not None}
        return 200, json.dumps({"id_token": self.sign(claims), "access_token": "unused"})
