from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotations.models import TrainingPolicy
from annotations.training import promotion, reports, second_look, services, transfer, versions
from factcheck.accounts.http import UserRequest
from factcheck.claims import model_store
from factcheck.claims.models import Promotion, Status
from factcheck.responses import refusals_as_messages
from verifier.learning import FEWEST_TO_COMPARE

PAGE_SIZE = 30


@require_safe
def models(request: UserRequest) -> HttpResponse:
    context = _activity(request)
    promoted = Exists(Promotion.objects.filter(version=OuterRef("pk")))
    listed = versions.listed(request.user).annotate(was_promoted=promoted)
    newest = listed.first()
    context |= {
        "page": Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page")),
        "candidate": newest if newest and not newest.was_promoted else None,
        "doubts": second_look.doubts(request.user).count(),
        "fewest_to_compare": FEWEST_TO_COMPARE,
    }
    return render(request, "training/models.html", context)


@require_safe
def activity(request: UserRequest) -> HttpResponse:
    """Polled while a job runs. When the last one ends, the whole page has news."""
    context = _activity(request)
    if not context["busy"]:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "training/_activity.html", context)


@require_safe
def model(request: UserRequest, version_id: int) -> HttpResponse:
    version = versions.find(request.user, version_id)
    context = {
        "version": version,
        "contests": reports.contests(request.user, version),
        "fewest_to_compare": FEWEST_TO_COMPARE,
        "plot": reports.plot(version.curve),
        "promotions": version.promotions.select_related("by").order_by("-pk"),
    }
    return render(request, "training/model.html", context | _activity(request))


@require_POST
def train(request: UserRequest) -> HttpResponse:
    with refusals_as_messages(request):
        services.train(request.user, deep="deep" in request.POST)
    return redirect("models")


@require_POST
def cancel(request: UserRequest, job_id: int) -> HttpResponse:
    services.cancel(request.user, job_id)
    return redirect("models")


@require_POST
def policy(request: UserRequest) -> HttpResponse:
    chosen = request.POST
    services.set_policy(
        request.user, auto_train="auto_train" in chosen, auto_promote="auto_promote" in chosen
    )
    messages.success(request, "Saved.")
    return redirect("models")


@require_POST
def promote(request: UserRequest, version_id: int) -> HttpResponse:
    with refusals_as_messages(request):
        promotion.promote(request.user, version_id)
        messages.success(
            request, f"Version {version_id} now answers. Unreviewed checks are being scored again."
        )
    return redirect("models")


@require_POST
def roll_back(request: UserRequest, version_id: int) -> HttpResponse:
    with refusals_as_messages(request):
        note = " Automatic promotion is now off." * TrainingPolicy.current().auto_promote
        promotion.roll_back(request.user, version_id)
        messages.success(request, f"Rolled back to {versions.name_of(model_store.active_id())}.{note}")
    return redirect("models")


@require_POST
def compare(request: UserRequest, version_id: int) -> HttpResponse:
    services.compare(request.user, version_id)
    return redirect("model", version_id)


@require_POST
def remove(request: UserRequest, version_id: int) -> HttpResponse:
    with refusals_as_messages(request):
        versions.remove(request.user, version_id)
    return redirect("models")


@require_safe
def download(request: UserRequest, version_id: int) -> HttpResponseBase:
    with refusals_as_messages(request):
        return transfer.download(request.user, version_id)
    return redirect("model", version_id)


@require_POST
def upload(request: UserRequest) -> HttpResponse:
    versions.require_editor(request.user)
    with refusals_as_messages(request):
        if not (file := request.FILES.get("file")):
            raise ValidationError("Choose a model’s ZIP file.")
        return redirect(transfer.upload(request.user, file))
    return redirect("models")


@require_safe
def doubts(request: UserRequest) -> HttpResponse:
    page = Paginator(second_look.doubts(request.user), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(
        request, "training/second_look.html", {"page": page, "doubts": second_look.show(request.user, page)}
    )


@require_POST
def keep(request: UserRequest, check_id: int) -> HttpResponse:
    second_look.keep(request.user, check_id)
    return redirect("second-look")


def _activity(request: UserRequest) -> dict[str, Any]:
    overview = services.overview(request.user)
    return {"overview": overview, "busy": any(job.status != Status.FAILED for job in overview.jobs)}
