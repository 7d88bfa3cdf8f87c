"""A claim's page, its verdict and its report."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotations.views.check_list import reviewer_names
from factcheck.accounts.http import UserRequest
from factcheck.accounts.models import Role, User
from factcheck.library import leads, publishing, services
from factcheck.library.api.inputs import EvidenceInput, RepeatInput, TriageInput, VerdictInput
from factcheck.library.dossier import Dossier
from factcheck.library.models import Capture, Story, Verdict
from factcheck.library.queries import get_claim
from factcheck.library.views.forms import read
from factcheck.responses import refusals_as_messages


def _dossier(request: UserRequest, claim_id: int) -> Dossier:
    return Dossier(request.user, get_claim(request.user, claim_id))


def _context(dossier: Dossier) -> dict[str, Any]:
    return {
        "dossier": dossier,
        "claim": dossier.claim,
        "line": dossier.line,
        "reply": publishing.reply(dossier),
        "shot": leads.shot_of(dossier.claim),
    }


@require_http_methods(["GET", "HEAD", "POST"])
def detail(request: UserRequest, claim_id: int) -> HttpResponse:
    """Polled with `since` while the models work. A POST adds evidence."""
    dossier, errors = _dossier(request, claim_id), []
    if request.GET.get("since") == dossier.progress:
        return HttpResponse(status=204)
    if request.method == "POST":
        try:
            services.add_check(
                request.user, dossier.claim, **read(EvidenceInput, request.POST, request.FILES)
            )
            return redirect("claim", claim_id)
        except ValidationError as error:
            errors = error.messages
    context = _context(dossier) | {
        "errors": errors,
        "outside": leads.outside_searches(dossier.claim),
        "statuses": list(Story.Status),
        "owners": _possible_owners(request.user, dossier.line.story),
    }
    return render(request, "library/claim.html", context)


def _possible_owners(user: User, story: Story | None) -> list[str]:
    """A reviewer can take a claim, and an editor can give one away."""
    current = [story.owner.username] if story and story.owner else []
    return list(dict.fromkeys([user.username, *current, *(reviewer_names() if user.is_editor else [])]))


@require_POST
def triage(request: UserRequest, claim_id: int) -> HttpResponse:
    with refusals_as_messages(request):
        services.triage(request.user, get_claim(request.user, claim_id), **read(TriageInput, request.POST))
    return redirect("claim", claim_id)


@require_POST
def search_again(request: UserRequest, claim_id: int) -> HttpResponse:
    services.search_again(get_claim(request.user, claim_id))
    return redirect("claim", claim_id)


@require_POST
def split(request: UserRequest, claim_id: int) -> HttpResponse:
    with refusals_as_messages(request):
        services.split(request.user, get_claim(request.user, claim_id))
        messages.success(request, "This claim now stands alone.")
    return redirect("claim", claim_id)


@require_POST
def join(request: UserRequest, claim_id: int) -> HttpResponse:
    with refusals_as_messages(request):
        repeated = get_claim(request.user, read(RepeatInput, request.POST)["repeats"])
        services.join(request.user, get_claim(request.user, claim_id), repeated)
    return redirect("claim", claim_id)


@require_http_methods(["GET", "HEAD", "POST"])
def verdict(request: UserRequest, claim_id: int) -> HttpResponse:
    request.user.require(Role.EDITOR, "give a verdict")
    dossier = _dossier(request, claim_id)
    context = _context(dossier) | {"verdicts": list(Verdict.Value), "fields": request.POST}
    if request.method == "POST":
        try:
            services.close(request.user, dossier.claim, **read(VerdictInput, request.POST))
            return redirect("claim", claim_id)
        except ValidationError as error:
            context["errors"] = error.message_dict
    elif given := dossier.line.verdict:
        context["fields"] = vars(given) | {"verdict": given.value}
    else:
        wording = dossier.claim.text or " ".join(dossier.claim.ocr.split())
        context["fields"] = {"wording": wording, "rationale": publishing.draft_rationale(dossier)}
    return render(request, "library/verdict.html", context)


@require_safe
def report(request: UserRequest, claim_id: int) -> HttpResponse:
    context = _context(_dossier(request, claim_id)) | {"publisher": settings.PUBLISHER}
    return render(request, "library/report.html", context)


@require_safe
def claim_review(request: UserRequest, claim_id: int) -> HttpResponse:
    page_url = request.build_absolute_uri(reverse("claim-report", args=[claim_id]))
    return JsonResponse(
        publishing.claim_review(_dossier(request, claim_id), page_url),
        content_type="application/ld+json",
        headers={"Content-Disposition": f'attachment; filename="claimreview-{claim_id}.json"'},
        json_dumps_params={"ensure_ascii": False, "indent": 2},
    )


@require_safe
def capture(request: UserRequest, capture_id: int) -> FileResponse:
    """Only ever as a download: somebody else's page must not run on the desk's address."""
    request.user.require(Role.REVIEWER, "download a fetched page")
    kept = get_object_or_404(Capture, pk=capture_id)
    if not default_storage.exists(kept.file):
        raise Http404
    return FileResponse(
        default_storage.open(kept.file),
        as_attachment=True,
        filename=f"fetched-{kept.pk}.{kept.suffix}",
        content_type="application/octet-stream",
    )
