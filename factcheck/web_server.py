"""Waitress, set up so that a stranger's request never reaches the disk."""

import gc
import socket
from importlib import import_module
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.core.wsgi import get_wsgi_application
from django.db import DatabaseError, close_old_connections
from django.http import HttpRequest, parse_cookie
from django.urls import get_resolver
from waitress import create_server
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error, RequestEntityTooLarge

from factcheck import outages
from factcheck.accounts.models import Token, digest_of
from factcheck.config import MB, limits

STRANGERS_BYTES = 256_000  # Waitress keeps twice this in memory before it opens a file.


def create(listener: socket.socket) -> Any:
    application = get_wsgi_application()
    get_resolver().reverse_dict  # noqa: B018  # Imports every view now, rather than during the first request.
    gc.freeze()  # Otherwise one request in a few hundred waits while all of that is searched for garbage.
    proxies = {
        "trusted_proxy": "*",
        "trusted_proxy_count": settings.PROXIES,
        "trusted_proxy_headers": {"x-forwarded-for"},
    }
    server = create_server(
        application,
        sockets=[listener],
        threads=8,
        ident="",
        asyncore_use_poll=True,
        connection_limit=500,
        max_request_body_size=int((limits().import_mb + 1) * MB),
        url_scheme="https" if settings.BEHIND_TLS else "http",
        **(proxies if settings.PROXIES else {}),
    )
    server.channel_class = Channel
    return server


class Unavailable(Error):
    code, reason = 503, "Service Unavailable"


class Discard(OverflowableBuffer):
    def append(self, data: bytes) -> None:
        pass


class Parser(HTTPRequestParser):
    """Waitress stores a whole body before the site sees who sent it. This asks as soon as it is large.

    A body that is refused is still read to its end, since browsers show no reply that comes earlier.
    """

    vetted = False
    refusal: Error | None = None

    def received(self, data: bytes) -> int:
        try:
            consumed = super().received(data)
        except OSError:
            consumed = len(data)
            self.error, self.completed = Unavailable(outages.NO_SPACE), True
        if isinstance(self.error, RequestEntityTooLarge):
            self.error.body = limits().refusal("import_mb", float("inf"), "This request")
            self.expect_continue = False
        elif self.body_rcv is not None and not self.vetted and self.body_bytes_received > STRANGERS_BYTES:
            self.vetted = True
            if not self.completed:
                self._vet()
        if self.completed and self.refusal:
            self.error = self.refusal
        return consumed

    def _vet(self) -> None:
        try:
            if _has_credentials(self.headers):
                return
        except DatabaseError:
            self.refusal = Unavailable(outages.NO_DATABASE)
        # The site then answers as it does anyone who is logged out.
        self.body_rcv.buf = Discard(0)
        for name in ("AUTHORIZATION", "COOKIE", "CONTENT_TYPE", "CONTENT_LENGTH"):
            self.headers.pop(name, None)


class Channel(HTTPChannel):
    parser_class = Parser


def _has_credentials(headers: dict[str, str]) -> bool:
    close_old_connections()
    token = headers.get("AUTHORIZATION", "").rpartition(" ")[2]
    if token and Token.objects.filter(digest=digest_of(token), user__is_active=True).exists():
        return True
    request = HttpRequest()
    key = parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    return auth.get_user(request).is_authenticated
