from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect


def go_to(request: HttpRequest, url: str) -> HttpResponse:
    """Redirect the whole page, also when htmx sent the request."""
    if "HX-Request" in request.headers:
        return HttpResponse(headers={"HX-Redirect": url})
    return HttpResponseRedirect(url)


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """Show a service's refusal at the top of the next page."""
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
