import logging
import secrets
import time
from collections.abc import Callable
from urllib.parse import urlencode, urlsplit

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from prometheus_client import Histogram

from factcheck import logs

View = Callable[[HttpRequest], HttpResponse]

CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
REQUEST_SECONDS = Histogram(
    "factcheck_request_seconds",
    "Time to answer a request",
    ["method", "route", "status"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5),
)
request_log = logging.getLogger("factcheck.requests")


def observe(get_response: View) -> View:
    """Time and log each request by its route. Paths hold secret links, and queries what people looked for."""

    def middleware(request: HttpRequest) -> HttpResponse:
        visit = logs.Visit(secrets.token_hex(8), request.META.get("REMOTE_ADDR", "")[:64])
        token, start = logs.visit.set(visit), time.perf_counter()
        try:
            response = get_response(request)
            seconds, status = time.perf_counter() - start, response.status_code
            method = request.method if request.method in METHODS else "other"
            route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
            REQUEST_SECONDS.labels(method, route, status).observe(seconds)
            fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
            request_log.info("Answered", extra={"fields": fields})
            response["X-Request-ID"] = visit.id
            return response
        finally:
            logs.visit.reset(token)

    return middleware


def guard_responses(get_response: View) -> View:
    """Keep pages off other hosts and out of shared caches, and the login page out of fragments."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "HX-Request" in request.headers and response.get("Location", "").startswith(reverse("login")):
            page = urlsplit(request.headers.get("HX-Current-URL", "/")).path
            response = HttpResponse(
                status=401, headers={"HX-Redirect": f"{reverse('login')}?{urlencode({'next': page})}"}
            )
        response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware
