from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_http_methods, require_safe

from factcheck import paging
from factcheck.accounts import audit
from factcheck.accounts.http import UserRequest
from factcheck.claims.jobs.heartbeat import live_workers
from factcheck.claims.models import Queue
from factcheck.config import MAX_ID
from factcheck.operations import erasing, health, metrics
from factcheck.responses import refusals_as_messages

PAGE_SIZE = 50


class AuditFilter(forms.Form):
    action = forms.ChoiceField(choices=[("", "Anything"), *audit.Action.choices], required=False)
    person = forms.CharField(max_length=150, required=False)
    cursor = forms.IntegerField(min_value=1, max_value=MAX_ID, required=False)


@require_safe
def status(request: UserRequest) -> HttpResponse:
    findings = health.findings_for(request.user)
    context = {
        "findings": findings,
        "faults": sum(finding.level is health.Level.FAULT for finding in findings),
        "workers": [worker for queue in Queue for worker in live_workers(queue).order_by("name")],
    }
    return render(request, "operations/status.html", context)


@require_safe
def audit_log(request: UserRequest) -> HttpResponse:
    if not (form := AuditFilter(request.GET)).is_valid():
        raise BadRequest("Unknown filter.")
    cursor = str(form.cleaned_data.pop("cursor") or "")
    entries, older = paging.page(audit.entries(request.user, **form.cleaned_data), cursor, PAGE_SIZE)
    context = {"form": form, "entries": entries, "older": older}
    return render(request, "operations/audit.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def erase(request: UserRequest, claim_id: int) -> HttpResponse:
    claim = erasing.find(request.user, claim_id)
    if request.method == "POST":
        with refusals_as_messages(request):
            erased = len(erasing.erase(request.user, claim_id, copies="copies" in request.POST))
            what = "The claim is" if erased == 1 else f"{erased:,} claims are"
            messages.success(request, f"{what} erased. Backups made before now still hold the content.")
            return redirect("home")
    return render(
        request,
        "operations/erase.html",
        {"claim": claim, "copies": list(erasing.copies_of(claim).values_list("pk", flat=True))},
    )


@login_not_required
@require_safe
def scrape(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
    ):
        return HttpResponse(
            "Send FACTCHECK_METRICS_TOKEN.\n", status=401, headers={"WWW-Authenticate": "Bearer"}
        )
    return HttpResponse(metrics.exposition(), content_type="text/plain; version=0.0.4; charset=utf-8")
