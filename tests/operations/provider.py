"""An OpenID provider on loopback, which lets in whoever `claims` describes."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from joserfc import jwt
from joserfc.jwk import RSAKey


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = RSAKey.generate_key(2048, {"kid": "one"})
        self.claims = {"sub": "1001", "preferred_username": "night desk"}
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, url = urlsplit(self.path), self.server.url
        if address.path == "/authorize":
            asked = self.server.asked = dict(parse_qsl(address.query))
            self.reply(
                {},
                302,
                Location=f"{asked['redirect_uri']}?{urlencode({'code': 'c', 'state': asked['state']})}",
            )
        elif address.path == "/keys":
            self.reply({"keys": [self.server.key.as_dict(private=False)]})
        else:
            places = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            self.reply({"issuer": url} | {name: f"{url}/{path}" for name, path in places.items()})

    def do_POST(self):
        sent, asked = (
            dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())),
            self.server.asked,
        )
        if create_s256_code_challenge(sent["code_verifier"]) != asked["code_challenge"]:
            return self.reply({"error": "invalid_grant"}, 400)
        now = int(time.time())
        claims = {"iss": self.server.url, "aud": "desk", "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
        token = jwt.encode(
            {"alg": "RS256", "kid": "one"}, claims | self.server.claims, self.server.signing_key
        )
        self.reply({"access_token": "made-up", "token_type": "Bearer", "id_token": token})

    def reply(self, content, status=200, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass
