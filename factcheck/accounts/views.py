"""Joining, and one's own account."""

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from factcheck.accounts import logging_in, services
from factcheck.accounts.forms import JoinForm, PasswordChangeForm, TokenForm
from factcheck.accounts.http import UserRequest


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if not (link := services.find_link(secret)):
        return render(request, "accounts/link_expired.html", status=404)
    form = JoinForm(request.POST or None, initial={"username": link.user})
    form.fields["username"].disabled = link.user is not None
    if form.is_valid():
        try:
            user = services.accept_link(link, form.cleaned_data["username"], form.cleaned_data["password"])
            return logging_in.proceed(request, user, "Link")
        except ValidationError as error:
            form.add_error(None, error)
    return render(request, "accounts/join.html", {"form": form, "link": link})


@require_safe
def account(request: UserRequest) -> HttpResponse:
    return _account_page(request)


@require_POST
def save_preferences(request: UserRequest) -> HttpResponse:
    request.user.blur_images = "blur_images" in request.POST
    request.user.save(update_fields=["blur_images"])
    messages.success(request, "Saved.")
    return redirect("account")


@require_POST
def change_password(request: UserRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST)
    if not form.is_valid():
        return _account_page(request, password_form=form)
    auth.update_session_auth_hash(request, form.save())
    messages.success(request, "Your password is changed, and your other logins have ended.")
    return redirect("account")


@never_cache
@require_POST
def create_token(request: UserRequest) -> HttpResponse:
    form = TokenForm(request.POST)
    name = form.cleaned_data["name"] if form.is_valid() else "Unnamed"
    return _account_page(request, new_token=services.create_token(request.user, name))


@require_POST
def revoke_token(request: UserRequest, token_id: int) -> HttpResponse:
    if services.revoke_token(request.user, token_id):
        messages.success(request, "The token no longer works.")
    return redirect("account")


def _account_page(request: UserRequest, **context: object) -> HttpResponse:
    defaults = {
        "password_form": PasswordChangeForm(request.user),
        "tokens": request.user.tokens.order_by("pk"),
    }
    return render(request, "accounts/account.html", defaults | context)
