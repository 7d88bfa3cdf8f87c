from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from factcheck.accounts.models import User
from factcheck.claims.models import Check, Image


def visible_to(user: User) -> Q:
    """Submitters reach only their own uploads."""
    return Q() if user.is_reviewer else Q(claim__submitter=user)


def checks_visible_to(user: User) -> QuerySet[Check]:
    return Check.objects.filter(visible_to(user))


def image_visible_to(user: User, sha256: str) -> Image:
    if not user.is_reviewer:
        own = checks_visible_to(user)
        if not (own.filter(claim__image=sha256).exists() or own.filter(evidence__image=sha256).exists()):
            raise Http404
    return get_object_or_404(Image, pk=sha256)
