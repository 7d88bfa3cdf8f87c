from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from factcheck.accounts.models import User
from factcheck.claims.models import Check, Image


def checks_visible_to(user: User) -> QuerySet[Check]:
    """Submitters reach only their own uploads."""
    return Check.objects.all() if user.is_reviewer else Check.objects.filter(claim__submitter=user)


def image_visible_to(user: User, sha256: str) -> Image:
    if not user.is_reviewer:
        own = checks_visible_to(user)
        if not (own.filter(claim__image=sha256).exists() or own.filter(evidence__image=sha256).exists()):
            raise Http404
    return get_object_or_404(Image, pk=sha256)
