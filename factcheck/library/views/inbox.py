from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from factcheck.accounts.http import UserRequest
from factcheck.accounts.models import Role
from factcheck.library import queries
from factcheck.library.api.inputs import InboxInput
from factcheck.library.views.forms import read


@require_safe
def inbox(request: UserRequest) -> HttpResponse:
    try:
        chosen = read(InboxInput, request.GET)
    except ValidationError:
        return redirect("home")
    context = {
        "page": queries.inbox(request.user, **chosen),
        "tray": chosen.get("show") or queries.first_tray(request.user),
        "trays": queries.TRAYS,
        "has_claims": queries.claims_visible_to(request.user).exists,
    }
    return render(request, "library/inbox.html", context)


@require_safe
def backlog(request: UserRequest) -> HttpResponse:
    request.user.require(Role.REVIEWER, "follow the models' work")
    return render(request, "library/_backlog.html", {"polled": True})
