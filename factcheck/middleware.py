from collections.abc import Callable
from urllib.parse import urlencode, urlsplit

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

View = Callable[[HttpRequest], HttpResponse]

CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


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
