"""Tells a passing fault of the database, storage or disk from a fault of the request or job in hand."""

import errno
import secrets
import sys

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from factcheck import logs

NO_SPACE = "The desk's disk is full."
NO_STORAGE = "The desk cannot reach its file storage."
NO_DATABASE = "The desk cannot use its database."


def try_storage() -> None:
    """Raises whatever the storage does."""
    name = default_storage.save(f"probes/{secrets.token_hex(8)}", ContentFile(b"probe"))
    try:
        with default_storage.open(name) as file:
            file.read()
    finally:
        default_storage.delete(name)


def cause_of(error: BaseException | None) -> str:
    """A sentence, if the error comes from an outage."""
    if isinstance(error, OperationalError | InterfaceError):
        return NO_SPACE if logs.database_code(error) in ("SQLITE_FULL", "53100") else NO_DATABASE
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return NO_SPACE
    if isinstance(error, OSError) or type(error).__module__.startswith(("boto", "s3transfer")):
        try:
            try_storage()
        except Exception:
            return NO_STORAGE
    return ""


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's answer to a crash. An outage gets a 503, which tells a client to send it again."""
    if not (cause := cause_of(sys.exception())):
        return defaults.server_error(request)
    detail, headers = f"{cause} Try again in a moment.", {"Retry-After": "5"}
    if request.path.startswith("/api/"):
        return JsonResponse(
            {"code": "unavailable", "detail": detail, "fields": {}}, status=503, headers=headers
        )
    # Without the request, whose user would have to come from the database.
    return HttpResponse(render_to_string("503.html", {"detail": detail}), status=503, headers=headers)
