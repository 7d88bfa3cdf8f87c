"""Turning two-factor login on and off. Only a page does this, so that a stolen token cannot."""

import segno
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from factcheck.accounts import two_factor
from factcheck.accounts.forms import CodeForm, EnrolForm
from factcheck.accounts.http import UserRequest

SECRET = "two_factor_secret"
TEMPLATE = "accounts/two_factor.html"


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: UserRequest) -> HttpResponse:
    return _turn_off(request) if two_factor.is_on(request.user) else _turn_on(request)


def _turn_on(request: UserRequest) -> HttpResponse:
    secret = request.session.setdefault(SECRET, two_factor.new_secret())
    form = EnrolForm(request.user, request.POST or None)
    if form.is_valid():
        try:
            codes = two_factor.turn_on(request.user, secret, form.cleaned_data["code"])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            del request.session[SECRET]
            return render(request, TEMPLATE, {"recovery_codes": codes})
    picture = segno.make(two_factor.app_link(request.user, secret)).svg_data_uri(scale=4, light="white")
    return render(request, TEMPLATE, {"form": form, "secret": secret, "picture": picture})


def _turn_off(request: UserRequest) -> HttpResponse:
    form = CodeForm(request.POST if "turn_off" in request.POST else None)
    if form.is_valid():
        try:
            two_factor.verify(request.user, form.cleaned_data["code"])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            two_factor.turn_off(request.user, request.user)
            messages.success(request, "Two-factor login is off.")
            return redirect("account")
    return render(request, TEMPLATE, {"form": form})
