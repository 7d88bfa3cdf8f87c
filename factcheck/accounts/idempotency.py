"""A request that is sent again with the same Idempotency-Key is answered again, and not carried out again.

Replies hold tokens, links and claims. Each is kept encrypted under the request that it answered, which
the desk does not keep, so a copy of the database gives none of them away.
"""

import base64
import hashlib
import json
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.core.files import File
from django.http import QueryDict
from django.utils import timezone
from django.utils.crypto import salted_hmac
from rest_framework.exceptions import APIException, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from factcheck.accounts.models import Receipt

HEADER = "Idempotency-Key"
MAX_LENGTH = 255
LIFETIME = timedelta(days=1)
ABANDONED_AFTER = timedelta(minutes=10)  # The desk stopped before it could reply.


class KeyReused(APIException):
    status_code, default_code = 422, "idempotency_key_reused"
    default_detail = f"This {HEADER} came with a different request before. Use a new key for each request."


class InProgress(APIException):
    status_code, default_code = 409, "in_progress"
    default_detail = f"The first request with this {HEADER} is still running. Send it again in a moment."
    wait = 1  # Becomes Retry-After.


class Replay(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


@dataclass(frozen=True, slots=True)
class Ticket:
    key: str
    cipher: Fernet

    def close(self, response: Any) -> None:
        """Keep a success. After anything else the key is free, for the corrected request."""
        receipt = Receipt.objects.filter(pk=self.key)
        if isinstance(response, Response) and response.status_code < 300:
            reply = json.dumps(
                [response.status_code, response.data, response.get("Location")], cls=JSONEncoder
            )
            receipt.update(reply=self.cipher.encrypt(reply.encode()).decode())
        else:
            receipt.delete()


def begin(request: Request) -> Ticket:
    """Take the request's key, or raise Replay with the reply that it had."""
    if not 0 < len(given := request.headers[HEADER]) <= MAX_LENGTH:
        raise ParseError(f"An {HEADER} has 1 to {MAX_LENGTH} characters.")
    sender = f"{request.user.pk} {given!a}"
    whole = f"{sender} {_content(request)}"
    ticket = Ticket(_digest("key", sender).hex(), Fernet(base64.urlsafe_b64encode(_digest("reply", whole))))
    now, fingerprint = timezone.now(), _digest("request", whole).hex()
    Receipt.objects.filter(created_at__lt=now - LIFETIME).delete()
    Receipt.objects.filter(pk=ticket.key, reply="", created_at__lt=now - ABANDONED_AFTER).delete()
    receipt, is_new = Receipt.objects.get_or_create(pk=ticket.key, defaults={"request": fingerprint})
    if is_new:
        return ticket
    if receipt.request != fingerprint:
        raise KeyReused
    if not receipt.reply:
        raise InProgress
    status, data, location = json.loads(ticket.cipher.decrypt(receipt.reply))
    headers = {"Idempotent-Replayed": "true"} | ({"Location": location} if location else {})
    raise Replay(Response(data, status, headers=headers))


def _digest(purpose: str, text: str) -> bytes:
    return salted_hmac(f"idempotency {purpose}", text, algorithm="sha256").digest()


def _content(request: Request) -> str:
    """From the parsed fields, since a multipart body has a new boundary each time that it is sent."""
    data = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    return json.dumps([request.method, request.get_full_path(), data], sort_keys=True, default=_file_digest)


def _file_digest(file: File) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()
