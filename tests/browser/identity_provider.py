"""A small OpenID Connect provider on loopback, which signs in whoever types a name."""

import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT_ID = "workbench"
FORM = (
    '<link rel="icon" href="data:,"><form method="post"><label>Account <input name="account"></label></form>'
)


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = RSAKey.generate_key(2048, auto_kid=True)
        self.claims = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def configure(self, dashboard):
        (dashboard.folder / ".streamlit").mkdir()
        (dashboard.folder / ".streamlit/secrets.toml").write_text(
            f"""[auth]
            redirect_uri = "{dashboard.url}/oauth2callback"
            cookie_secret = "{secrets.token_hex(32)}"
            client_id = "{CLIENT_ID}"
            client_secret = "{secrets.token_hex(16)}"
            server_metadata_url = "{self.url}/metadata"
            """
        )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        endpoints = {"authorization_endpoint": f"{url}/authorize", "token_endpoint": f"{url}/token"}
        documents = {
            "/metadata": {"issuer": url, "jwks_uri": f"{url}/keys", **endpoints},
            "/keys": {"keys": [self.server.key.as_dict(private=False)]},
        }
        if self.path in documents:
            self.answer(json.dumps(documents[self.path]))
        else:
            self.answer(FORM, "text/html")

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        if self.path == "/token":
            key, now = self.server.key, int(time.time())
            claims = {"iss": self.server.url, "aud": CLIENT_ID, "iat": now, "exp": now + 3600}
            token = jwt.encode(
                {"alg": "RS256", "kid": key.kid}, claims | self.server.claims.pop(form["code"]), key
            )
            self.answer(json.dumps({"access_token": "unused", "token_type": "Bearer", "id_token": token}))
            return
        query, code = dict(parse_qsl(urlsplit(self.path).query)), secrets.token_hex(8)
        self.server.claims[code] = {"sub": form["account"], "name": form["account"], "nonce": query["nonce"]}
        self.send_response(303)
        self.send_header(
            "Location", f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"
        )
        self.end_headers()

    def answer(self, text, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
