"""A small web for tests. Names resolve from a table, and every connection ends at one loopback server."""

import gzip
import ipaddress
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import urllib3.util.connection

# The guard only classifies these. Nothing is ever sent to them.
PUBLIC = "100.128.0.1"
HOSTS = {
    "public.test": PUBLIC,
    "office.test": "10.0.0.7",
    "local.test": "127.0.0.1",
    "six.test": "::ffff:10.0.0.7",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        page = self.server.pages.get(self.path)
        with suppress(OSError):
            if callable(page):
                page(self)
            else:
                self.reply(404 if page is None else 200, page or b"")

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def redirect(url):
    return lambda handler: handler.reply(302, Location=url)


def compressed(body):
    return lambda handler: handler.reply(200, gzip.compress(body), Content_Encoding="gzip")


def drip(start):
    def page(handler):
        handler.wfile.write(start)
        for _ in range(40):
            handler.wfile.write(b"x")
            time.sleep(0.05)

    return page


@pytest.fixture
def web(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.pages, server.requests, server.dialled = {}, [], []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def resolve(host, port, *_, **__):
        try:
            address = ipaddress.ip_address(HOSTS.get(host, host))
        except ValueError:
            raise socket.gaierror(socket.EAI_NONAME, "Unknown name") from None
        family = socket.AF_INET if address.version == 4 else socket.AF_INET6
        return [(family, socket.SOCK_STREAM, 6, "", (str(address), port or 0))]

    def connect(address, timeout, **_):
        server.dialled.append(address[0])
        connection = socket.socket()
        connection.settimeout(timeout)
        connection.connect(server.server_address)
        return connection

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(urllib3.util.connection, "create_connection", connect)
    yield server
    server.shutdown()
    server.server_close()
