"""The admin's page of people."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from factcheck.accounts import services
from factcheck.accounts.forms import RoleForm
from factcheck.accounts.http import UserRequest
from factcheck.accounts.models import Role, User
from factcheck.responses import refusals_as_messages


@require_safe
def people(request: UserRequest) -> HttpResponse:
    return _people_page(request)


@never_cache
@require_POST
def invite(request: UserRequest) -> HttpResponse:
    role = _role(request)
    return _people_page(request, services.invite(request.user, role), f"Send this link to your new {role}.")


@require_POST
def withdraw_invitation(request: UserRequest, invitation_id: int) -> HttpResponse:
    if services.withdraw_invitation(request.user, invitation_id):
        messages.success(request, "The link no longer works.")
    return redirect("people")


@require_POST
def change_role(request: UserRequest, user_id: int) -> HttpResponse:
    person = _person(request, user_id)
    with refusals_as_messages(request):
        services.change_person(request.user, person, role=_role(request))
        messages.success(request, f"{person} now has the role {person.role}.")
    return redirect("home" if person == request.user and not person.is_admin else "people")


@require_POST
def deactivate(request: UserRequest, user_id: int) -> HttpResponse:
    person = _person(request, user_id)
    with refusals_as_messages(request):
        services.change_person(request.user, person, active=False)
        messages.success(
            request, f"{person} is deactivated. Their logins and tokens have ended, and their labels stay."
        )
    return redirect("people")


@never_cache
@require_POST
def reset_password(request: UserRequest, user_id: int) -> HttpResponse:
    """Also lets a deactivated person back in, who needs a new password."""
    person = _person(request, user_id)
    services.change_person(request.user, person, active=True)
    return _people_page(
        request,
        services.password_link(request.user, person),
        f"Send this link to {person}, to set a password.",
    )


def _person(request: UserRequest, user_id: int) -> User:
    return get_object_or_404(services.people(request.user), pk=user_id)


def _role(request: UserRequest) -> Role:
    services.require_admin(request.user)
    if not (form := RoleForm(request.POST)).is_valid():
        raise BadRequest("Unknown role.")
    return Role(form.cleaned_data["role"])


def _people_page(request: UserRequest, link: str = "", advice: str = "") -> HttpResponse:
    context = {
        "people": services.people(request.user),
        "invitations": services.invitations(request.user),
        "roles": Role,
        "link": link and request.build_absolute_uri(link),
        "advice": advice,
    }
    return render(request, "accounts/people.html", context)
