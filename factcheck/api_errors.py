"""The API's one error shape: `code`, `detail` as a sentence, and `fields` with each field's problems."""

from collections.abc import Iterator
from typing import Any

from django.core import exceptions as django
from django.http import Http404
from rest_framework import exceptions
from rest_framework.fields import get_error_detail
from rest_framework.response import Response
from rest_framework.views import exception_handler


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    error = _as_api_exception(error)
    response = exception_handler(error, context)
    if response is None or not isinstance(error, exceptions.APIException):
        return response
    problems = list(_flatten(error.detail))
    fields: dict[str, list[str]] = {}
    for name, message in problems:
        if name:
            fields.setdefault(name, []).append(message)
    detail = " ".join(f"{name}: {message}" if name else message for name, message in problems)
    response.data = {"code": error.default_code, "detail": detail, "fields": fields}
    return response


def _as_api_exception(error: Exception) -> Exception:
    match error:
        case django.ValidationError():
            return exceptions.ValidationError(get_error_detail(error))
        case django.PermissionDenied():
            return exceptions.PermissionDenied(str(error) or None)
        case django.RequestDataTooBig():
            return exceptions.ParseError(
                "The request is larger than any evidence may be (FACTCHECK_MAX_EVIDENCE_CHARACTERS). "
                "Send images as files in a multipart request."
            )
        case django.SuspiciousOperation():
            return exceptions.ParseError(str(error))
        case Http404():
            return exceptions.NotFound()
    return error


def _flatten(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for key, value in detail.items():
            yield from _flatten(value, path if key in ("non_field_errors", "__all__") else (*path, str(key)))
    elif isinstance(detail, list):
        for index, value in enumerate(detail):
            yield from _flatten(value, (*path, str(index)) if isinstance(value, dict) else path)
    else:
        yield ".".join(path), str(detail)
