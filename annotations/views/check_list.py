"""Finding checks, and acting on many at once."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import F
from django.db.models.functions import Left
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotations import filters
from annotations.listing import SORTS, Listing
from factcheck.accounts.http import UserRequest
from factcheck.accounts.models import Role, User
from factcheck.claims import services, tags, wording
from factcheck.claims.models import Check, Import, ReviewState, Status, Tag
from factcheck.responses import refusals_as_messages

# What a row shows, and what decides whether it may.
FIELDS = (
    *("status", "created_at", "urgent", "archived", "assignee__username", "prediction", "predicted_label"),
    *("confidence", "review_state", "awaits_review", "final_label", "final_caption"),
    *("blind_draw", "second_draw", "claim__text", "claim__ocr", "claim__image__graphic"),
)
LISTED = (
    Check.objects.select_related("claim__image", "assignee")
    .only(*FIELDS)
    .annotate(excerpt=Left("evidence__text", 160), unsure=F("prediction__signals__unsure"))
)


def reviewer_names() -> list[str]:
    reviewers = User.objects.filter(is_active=True).exclude(role=Role.SUBMITTER).order_by("username")
    return list(reviewers.values_list("username", flat=True))


def filter_choices(user: User) -> dict[str, Any]:
    choices: dict[str, Any] = {"labels": wording.LABEL_WORDS, "captions": wording.CAPTION_WORDS}
    if user.is_reviewer:
        choices |= {
            "imports": Import.objects.order_by("-pk").values_list("pk", "name")[:100],
            "tags": Tag.objects.order_by("name").values_list("name", flat=True)[:500],
            "reviewers": reviewer_names(),
        }
    return choices


@require_safe
def index(request: UserRequest) -> HttpResponse:
    context = filter_choices(request.user) | {
        "sorts": SORTS,
        "states": list(ReviewState),
        "statuses": list(Status),
    }
    if request.user.is_editor:
        context["disputes"] = Check.objects.filter(review_state=ReviewState.DISPUTED, archived=False).count()
    try:
        listing = Listing(request.user, request.GET, browsing=True)
        context["page"] = page = listing.page(LISTED)
        tags.load_names([seen.check.claim for seen in page.checks])
        context["chosen"] = listing.chosen
    except ValidationError as error:
        context["problems"] = error.message_dict
    return render(request, "annotations/list.html", context, status=400 if "problems" in context else 200)


@require_safe
def count(request: UserRequest) -> HttpResponse:
    """Asked for after the page is on screen, since counting reads every match."""
    try:
        total = Listing(request.user, request.GET, browsing=True).checks.count()
    except ValidationError:
        return HttpResponse(status=400)
    return HttpResponse(f"{total:,} check{pluralize(total)}")


@require_POST
def act(request: UserRequest) -> HttpResponse:
    with refusals_as_messages(request):
        checks = Listing(request.user, request.GET, browsing=True).checks
        if not request.POST.get("all"):
            checks = checks.filter(pk__in=filters.ids(request.POST.getlist("id")))
        action = request.POST.get("action", "")
        value = request.POST.get("assignee" if action == "assign" else "value", "")
        changed = services.act(request.user, checks, action, value)
        messages.success(request, f"Done for {changed:,} check{pluralize(changed)}.")
    return redirect(f"{reverse('checks')}?{request.GET.urlencode()}")
