"""The review screen. It saves through the API, and gets its cards from here."""

from typing import Any

from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotations import filters, queue
from annotations.queries import open_leased
from annotations.views.check_list import filter_choices
from factcheck.accounts.http import UserRequest
from factcheck.accounts.models import Role
from factcheck.claims import wording

# The one on screen, and two ready behind it.
CARDS = 3
# The screen asks after every answer, and counting reads each waiting check.
MOST_COUNTED = 1000


@require_safe
def screen(request: UserRequest) -> HttpResponse:
    request.user.require(Role.REVIEWER, "review checks")
    context = filter_choices(request.user) | {"chosen": _read(request)[0], "cards": CARDS}
    return render(request, "annotations/review.html", context)


@require_POST
def cards(request: UserRequest) -> HttpResponse:
    """Renew the leases on the checks that the page holds, and send `want` more."""
    chosen, held = _read(request)
    want = request.POST.get("want", "")
    count = min(int(want), CARDS) if want.isdecimal() else 0
    leased = open_leased(request.user, queue.lease(request.user, chosen, count=count, besides=held))
    context = {"leased": leased, "labels": wording.LABEL_WORDS, "captions": wording.CAPTION_WORDS}
    if len(leased) < count:
        context["skipped"] = queue.skipped_by(request.user).count()
    return render(request, "annotations/_cards.html", context)


@require_safe
def remaining(request: UserRequest) -> HttpResponse:
    count = queue.waiting_for(request.user, _read(request)[0])[: MOST_COUNTED + 1].count()
    return HttpResponse(f"{count:,} waiting" if count <= MOST_COUNTED else f"Over {MOST_COUNTED:,} waiting")


@require_POST
def release(request: UserRequest) -> HttpResponse:
    queue.release(request.user, _read(request)[1])
    return HttpResponse(status=204)


@require_POST
def unskip(request: UserRequest) -> HttpResponse:
    queue.skipped_by(request.user).delete()
    return redirect(f"{reverse('review')}?{request.GET.urlencode()}")


def _read(request: UserRequest) -> tuple[dict[str, Any], list[int]]:
    try:
        return filters.parse(request.GET), filters.ids(request.POST.getlist("held"))
    except ValidationError as error:
        raise BadRequest(" ".join(error.messages)) from error
