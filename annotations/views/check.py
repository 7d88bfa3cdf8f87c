"""One check's page."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotations import labelling
from annotations.history import history
from annotations.queries import open_check
from annotations.views.check_list import reviewer_names
from factcheck.accounts.http import UserRequest
from factcheck.claims import services, wording
from factcheck.claims.forms import TextField
from factcheck.claims.queries import checks_visible_to
from factcheck.responses import refusals_as_messages


@require_safe
def detail(request: UserRequest, check_id: int) -> HttpResponse:
    seen = open_check(request.user, check_id)
    story = history(request.user, seen)
    answers = story.latest_answers()
    context = {
        "seen": seen,
        "check": seen.check,
        "history": story,
        "answers": list(answers.values()),
        "mine": answers.get(request.user.pk),
        "reviewers": reviewer_names,
        "labels": wording.LABEL_WORDS,
        "captions": wording.CAPTION_WORDS,
    }
    return render(request, "annotations/check.html", context)


@require_safe
def progress(request: UserRequest, check_id: int) -> HttpResponse:
    """Polled while the models work. Says why the check waits, and tells the page once it has finished."""
    check = get_object_or_404(checks_visible_to(request.user), pk=check_id)
    if check.status in ("done", "failed"):
        return HttpResponse(status=286, headers={"HX-Trigger": "check-finished", "HX-Reswap": "none"})
    return render(request, "annotations/_waiting.html", {"check": check})


@require_POST
def correct_image_text(request: UserRequest, check_id: int) -> HttpResponse:
    check = get_object_or_404(checks_visible_to(request.user), pk=check_id)
    with refusals_as_messages(request):
        services.correct_image_text(request.user, check, TextField().clean(request.POST.get("claim_ocr")))
    return redirect(check)


@require_POST
def act(request: UserRequest, check_id: int) -> HttpResponse:
    checks = checks_visible_to(request.user).filter(pk=check_id)
    check = get_object_or_404(checks)
    with refusals_as_messages(request):
        services.act(request.user, checks, request.POST.get("action", ""), request.POST.get("value", ""))
    return redirect(check)


@require_POST
def undo(request: UserRequest, check_id: int, annotation_id: int) -> HttpResponse:
    labelling.retract(request.user, check_id, annotation_id)
    messages.success(request, "Your label is withdrawn. It stays in the history.")
    return redirect("check", check_id)
