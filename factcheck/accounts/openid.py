"""Single sign-on through an OpenID Connect provider. Authlib checks the state, nonce, PKCE and ID token."""

import logging
import re
import secrets
from functools import cache
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from factcheck.accounts import audit, logging_in, services, throttle
from factcheck.accounts.forms import ConfirmForm
from factcheck.accounts.models import Identity, Invitation, Role, User

logger = logging.getLogger(__name__)

PURPOSE = "single_sign_on"
FAILED = "Single sign-on did not finish. Try again. If it keeps failing, the desk’s log has the cause."


@login_not_required
@never_cache
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    """Logs in, joins by an invitation, or connects the provider to the person who is logged in."""
    provider = _provider()
    try:
        request.session[PURPOSE] = _purpose(request)
        address = provider.authorize_redirect(
            request, request.build_absolute_uri(reverse("sign-on-done"))
        ).url
    except Exception as error:  # Authlib passes on what its HTTP client and the provider's JSON raise.
        return _refused(request, error)
    # The content policy lets no form lead to another host, even by a redirect. A page may.
    response = render(request, "accounts/leaving.html", {"address": address})
    response["Refresh"] = f"0; url={address}"
    return response


@login_not_required
@never_cache
@require_GET
def finish(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    try:
        purpose = request.session.pop(PURPOSE)
        claims = provider.authorize_access_token(request)["userinfo"]
        if purpose["user"] != request.user.pk:
            raise ValidationError("Someone else logged in on this browser meanwhile. Try again.")
        if isinstance(request.user, User):
            _connect(request.user, claims)
            messages.success(request, f"You can now log in with {settings.OIDC['name']}.")
            return redirect("account")
        user = _person(claims, purpose["invitation"])
    except Exception as error:
        return _refused(request, error)
    return logging_in.proceed(request, user, "Single sign-on", purpose["destination"])


def _provider() -> Any:
    if not settings.OIDC:
        raise Http404
    return _client(settings.OIDC["issuer"], settings.OIDC["client_id"], settings.OIDC["client_secret"])


@cache
def _client(issuer: str, client_id: str, client_secret: str) -> Any:
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )


def _purpose(request: HttpRequest) -> dict[str, Any]:
    if isinstance(request.user, User):
        # Or a minute at an unlocked screen would give someone a login of their own, for good.
        if not (form := ConfirmForm(request.user, request.POST)).is_valid():
            raise ValidationError(form.errors.as_data())
    else:
        throttle.begin_sign_on()
        request.session.set_expiry(logging_in.PENDING_SECONDS)
    link = services.find_link(request.POST.get("invitation", ""))
    destination = request.POST.get("next", "")
    return {
        "user": request.user.pk,
        "invitation": link and link.pk,
        "destination": destination if url_has_allowed_host_and_scheme(destination, None) else "/",
    }


@transaction.atomic
def _person(claims: dict[str, Any], invitation_id: int | None) -> User:
    if known := Identity.objects.filter(issuer=claims["iss"], subject=claims["sub"]).first():
        user = known.user
    elif link := Invitation.objects.filter(pk=invitation_id or 0).first():
        user = _connect(services.accept_link(link, _free_name(claims), None), claims)
    elif settings.OIDC["role"]:
        user = _connect(services.add_user(_free_name(claims), Role(settings.OIDC["role"])), claims)
    else:
        raise ValidationError(
            "That account is not connected to anyone on this desk. Ask an admin for an invitation, "
            "or log in with your password and connect it on your account page."
        )
    if not user.is_active:
        raise ValidationError("Your account on this desk is deactivated.")
    throttle.sign_on_finished()
    return user


@transaction.atomic
def _connect(user: User, claims: dict[str, Any]) -> User:
    identity, _ = Identity.objects.get_or_create(
        issuer=claims["iss"], subject=claims["sub"], defaults={"user": user}
    )
    if identity.user != user:
        raise ValidationError("That account is connected to someone else on this desk.")
    user.identities.exclude(pk=identity.pk).delete()
    audit.record(user, audit.Action.ACCESS, "Connected single sign-on")
    return user


def _free_name(claims: dict[str, Any]) -> str:
    wanted = str(claims.get("preferred_username") or claims.get("email") or claims.get("name") or "person")
    name = re.sub(r"[^\w.@+-]+", "-", User.normalize_username(wanted))[:100]
    return f"{name}-{secrets.token_hex(2)}" if User.objects.filter(username__iexact=name).exists() else name


def _refused(request: HttpRequest, error: Exception) -> HttpResponse:
    if isinstance(error, ValidationError):
        messages.error(request, " ".join(error.messages))
    else:
        logger.warning("Single sign-on failed: %s %.40r", error, getattr(error, "error", ""))
        messages.error(request, FAILED)
    return redirect("account" if request.user.is_authenticated else "login")
