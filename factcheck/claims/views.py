from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection
from django.forms.utils import ErrorDict
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from factcheck.accounts.http import UserRequest
from factcheck.accounts.models import User
from factcheck.claims import image_store, services
from factcheck.claims.forms import UploadForm
from factcheck.claims.models import Check
from factcheck.claims.queries import image_visible_to
from factcheck.claims.submission import Submission, submit
from factcheck.config import MB, limits
from factcheck.responses import go_to


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: UserRequest) -> HttpResponse:
    form = UploadForm(request.POST if request.method == "POST" else None)
    errors: ErrorDict | dict[str, list[str]] = form.errors
    if form.is_valid():
        submission = Submission(
            **form.cleaned_data,
            claim_image=request.FILES.getlist("claim_image"),
            evidence_image=request.FILES.get("evidence_image"),
        )
        try:
            return _show_new(request, submit(request.user, submission))
        except ValidationError as error:
            errors = error.message_dict
    # htmx replaces only the messages, which leaves the chosen images in place too.
    template = "claims/_upload_errors.html" if "HX-Request" in request.headers else "claims/upload.html"
    context = {
        "form": form,
        "errors": errors,
        "limits": limits(),
        "max_image_bytes": int(limits().image_mb * MB),
    }
    return render(request, template, context)


def _show_new(request: UserRequest, checks: list[Check]) -> HttpResponse:
    if len(checks) == 1 and not checks[0].evidence_id:
        return go_to(request, reverse("claim", args=[checks[0].claim_id]))
    if len(checks) == 1:
        return go_to(request, checks[0].get_absolute_url())
    messages.success(request, f"Made {len(checks)} checks, one for each image.")
    return go_to(request, reverse("checks"))


@require_safe
def image(request: UserRequest, sha256: str, size: str) -> HttpResponse:
    return image_response(request.user, sha256, cast(image_store.Size, size))


def image_response(user: User, sha256: str, size: image_store.Size) -> HttpResponse:
    found = image_visible_to(user, sha256)
    return HttpResponse(
        image_store.clean_copy(found, size),
        content_type="image/png" if found.lossless else "image/jpeg",
        headers={"Cache-Control": "private, max-age=86400, immutable"},
    )


@require_POST
def flag_image(request: UserRequest, sha256: str) -> HttpResponse:
    services.flag_graphic(
        request.user, image_visible_to(request.user, sha256), request.POST.get("graphic") == "true"
    )
    return HttpResponse(status=204)


@require_safe
def worker_status(request: UserRequest) -> HttpResponse:
    return render(request, "claims/_worker_status.html")


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})
