"""A model hub on loopback with one model, whose first download stops halfway."""

import hashlib
import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WEIGHTS = random.Random(0).randbytes(24_000_000)
SHA256 = hashlib.sha256(WEIGHTS).hexdigest()
COMMIT = "1" * 40
FILE = {"type": "file", "path": "model.safetensors", "size": len(WEIGHTS), "oid": COMMIT}


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.halfway, self.hang_up = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.head(200, len(WEIGHTS), {"X-Repo-Commit": COMMIT, "ETag": f'"{SHA256}"'})

    def do_GET(self):
        if "/resolve/" not in self.path:
            about = {"id": "desk/model", "sha": COMMIT, "siblings": [{"rfilename": FILE["path"]}]}
            body = json.dumps([FILE] if "/tree/" in self.path else about).encode()
            self.head(200, len(body), {"Content-Type": "application/json"})
            return self.wfile.write(body)
        start, size = int(self.headers.get("Range", "bytes=0-")[6:].partition("-")[0]), len(WEIGHTS)
        self.head(206 if start else 200, size - start, {"Content-Range": f"bytes {start}-{size - 1}/{size}"})
        if self.server.halfway.is_set():
            return self.wfile.write(WEIGHTS[start:])
        self.wfile.write(WEIGHTS[: size * 2 // 3])
        self.server.halfway.set()
        self.server.hang_up.wait()

    def head(self, status, length, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": length}).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
