from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotations.exports import selection, services
from annotations.exports.formats import FORMATS
from annotations.exports.options import DATASET_FORMAT, parse
from annotations.views.check_list import filter_choices
from factcheck.accounts.http import UserRequest
from factcheck.claims.models import Status
from factcheck.responses import refusals_as_messages

DEFAULTS = {"format": "factify"}
SHOWN = 100


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: UserRequest) -> HttpResponse:
    services.require_editor(request.user)
    asked = _asked(request)
    if request.method == "POST":
        with refusals_as_messages(request):
            export = services.start(request.user, parse(asked))
            if export.file and not export.name:
                return redirect("download-export", export.pk)
            return redirect(f"{reverse('export')}#files")
    context = filter_choices(request.user) | {"formats": FORMATS, "asked": asked}
    return render(request, "exports/export.html", context | _summary(asked) | _files(request))


@require_safe
def summary(request: UserRequest) -> HttpResponse:
    services.require_editor(request.user)
    return render(request, "exports/_summary.html", _summary(_asked(request)))


@require_safe
def files(request: UserRequest) -> HttpResponse:
    return render(request, "exports/_files.html", _files(request))


@require_safe
def download(request: UserRequest, export_id: int) -> HttpResponseBase:
    with refusals_as_messages(request):
        return services.download(request.user, export_id)
    return redirect("export")


@require_POST
def remove(request: UserRequest, export_id: int) -> HttpResponse:
    services.remove(request.user, export_id)
    return redirect("export")


def _asked(request: UserRequest) -> dict[str, Any]:
    asked: dict[str, Any] = DEFAULTS | (request.POST or request.GET).dict()
    # The page hides the name with the other formats, but the browser still sends it.
    return asked if asked["format"] == DATASET_FORMAT else asked | {"name": ""}


def _summary(asked: dict[str, Any]) -> dict[str, Any]:
    try:
        options = parse(asked)
    except ValidationError as error:
        return {"problems": error.messages}
    return selection.summary(options)


def _files(request: UserRequest) -> dict[str, Any]:
    exports = services.exports(request.user)
    shown = [*exports.filter(name="")[:SHOWN], *exports.exclude(name="")]
    return {
        "exports": sorted(shown, key=lambda export: -export.pk),
        "busy": any(export.status in (Status.QUEUED, Status.RUNNING) for export in shown),
    }
