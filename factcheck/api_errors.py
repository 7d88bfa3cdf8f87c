"""The API's one error shape: `code`, `detail` as a sentence, and `fields` with each field's problems."""

from collections.abc import Callable, Iterator
from typing import Any

from django.core import exceptions as django
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from rest_framework import exceptions
from rest_framework.fields import get_error_detail
from rest_framework.response import Response
from rest_framework.views import exception_handler

_OUTSIDE_A_VIEW = {
    400: ("invalid", "This request is malformed or too large, or its host is not the one in FACTCHECK_URL."),
    404: ("not_found", "There is no such API call. The reference is at /reference/."),
    500: ("server_error", "The desk had an error. Its log has the cause."),
}


def one_shape(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware for what no API view answers: an unknown path, a missing slash, a crash."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not request.path.startswith("/api/") or isinstance(response, Response):
            return response
        if response.status_code == 301:
            # After a 301, clients turn a POST into a GET, which would succeed and save nothing.
            response.status_code = 308
        elif known := _OUTSIDE_A_VIEW.get(response.status_code):
            return JsonResponse(
                {"code": known[0], "detail": known[1], "fields": {}}, status=response.status_code
            )
        return response

    return middleware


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
