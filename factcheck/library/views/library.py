"""Browsing the library, and adding to it."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from factcheck.accounts.http import UserRequest
from factcheck.library import queries, sources
from factcheck.library.api.inputs import LibraryInput, SourceInput, WithdrawalInput
from factcheck.library.views.forms import read
from factcheck.responses import refusals_as_messages


@require_safe
def index(request: UserRequest) -> HttpResponse:
    """With `claim`, each item can be chosen as evidence for it."""
    try:
        page = queries.library(request.user, **read(LibraryInput, request.GET))
    except ValidationError:
        return redirect("library")
    claim_id = request.GET.get("claim", "")
    context = {
        "page": page,
        "claim": queries.get_claim(request.user, int(claim_id[:18])) if claim_id.isdecimal() else None,
    }
    return render(request, "library/library.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def evidence(request: UserRequest, evidence_id: int) -> HttpResponse:
    found = queries.get_evidence(request.user, evidence_id)
    if request.method == "POST":
        with refusals_as_messages(request):
            sources.withdraw(request.user, found, **read(WithdrawalInput, request.POST))
        return redirect("evidence", evidence_id)
    uses = found.checks.select_related("claim__image").order_by("-pk")[: queries.PAGE_SIZE]
    return render(request, "library/evidence.html", {"evidence": found, "uses": uses})


@require_http_methods(["GET", "HEAD", "POST"])
def add(request: UserRequest) -> HttpResponse:
    feeds, others = sources.listed(request.user)
    if request.method == "POST":
        with refusals_as_messages(request):
            sources.add(request.user, **read(SourceInput, request.POST, request.FILES))
        return redirect("library-sources")
    context = {"feeds": feeds, "others": others, "waiting": any(each.is_waiting for each in feeds + others)}
    return render(request, "library/sources.html", context)


@require_POST
def unsubscribe(request: UserRequest, source_id: int) -> HttpResponse:
    with refusals_as_messages(request):
        sources.unsubscribe(
            request.user, get_object_or_404(sources.sources_visible_to(request.user), pk=source_id)
        )
        messages.success(request, "Unsubscribed. What the feed brought stays in the library.")
    return redirect("library-sources")
