"""The steps of a login. Every way in ends at `proceed`, so that none can pass over the second factor."""

import time
from typing import Any

from django import forms
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from factcheck.accounts import audit, throttle, two_factor
from factcheck.accounts.forms import CodeForm
from factcheck.accounts.models import User

PENDING = "pending_login"
PENDING_SECONDS = 600


class LoginForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "The name or the password is wrong."
    }

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        throttle.guess_password(name := self.cleaned_data["username"])
        try:
            super().clean()
        except ValidationError:
            if known := User.objects.filter(username__iexact=name).first():
                audit.record(known, audit.Action.LOGIN_FAILED, "Wrong password")
            raise
        return self.cleaned_data


class Login(LoginView):
    template_name = "accounts/login.html"
    form_class = LoginForm
    http_method_names = ["get", "head", "post"]

    def form_valid(self, form: Any) -> HttpResponse:
        throttle.password_was_right(form.get_user())
        return proceed(self.request, form.get_user(), "Password", self.get_success_url())

    def form_invalid(self, form: Any) -> HttpResponse:
        return self.render_to_response(self.get_context_data(form=form), status=_status(form))


def proceed(request: HttpRequest, user: User, method: str, destination: str = "/") -> HttpResponse:
    """Log in someone who has proved who they are, first asking for their code if they have one."""
    if not two_factor.is_on(user):
        return _finish(request, user, method, destination)
    request.session.cycle_key()
    request.session[PENDING] = {
        "user": user.pk,
        "password": user.get_session_auth_hash(),
        "method": method,
        "destination": destination,
        "until": time.time() + PENDING_SECONDS,
    }
    return redirect("login-code")


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def ask_for_code(request: HttpRequest) -> HttpResponse:
    pending = request.session.get(PENDING, {})
    user = User.objects.filter(pk=pending["user"], is_active=True).first() if pending else None
    if not user or pending["until"] < time.time() or pending["password"] != user.get_session_auth_hash():
        return redirect("login")
    form = CodeForm(request.POST or None)
    if form.is_valid():
        try:
            two_factor.verify(user, form.cleaned_data["code"])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            del request.session[PENDING]
            return _finish(request, user, f"{pending['method']} and code", pending["destination"])
    return render(request, "accounts/code.html", {"form": form}, status=_status(form))


def _finish(request: HttpRequest, user: User, method: str, destination: str) -> HttpResponse:
    auth.login(request, user)
    request.session.set_expiry(None)
    request.session.clear_expired()
    audit.record(user, audit.Action.LOGIN, method)
    return HttpResponseRedirect(destination)


def _status(form: forms.Form) -> int:
    return 429 if form.has_error(NON_FIELD_ERRORS, "throttled") else 200
