"""Final labels that are probably wrong, for a reviewer to confirm or correct."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotations import visibility
from annotations.models import Doubt
from annotations.training import queries
from factcheck.accounts.models import Role, User
from factcheck.claims.models import Check, Event


def doubts(user: User) -> QuerySet[Doubt]:
    """Most suspect first. A doubt gives away both the label and what a model thinks."""
    user.require(Role.REVIEWER, "take a second look at labels")
    visible = visibility.prediction_visible(user) & visibility.answers_visible(user, browsing=True)
    doubted = queries.standing_doubts().filter(kept=False)
    shown = Check.objects.filter(visible, pk__in=doubted.values("pk"))
    related = ("for_check__claim", "for_check__prediction")
    return doubted.filter(for_check__in=shown).select_related(*related).order_by("chance", "pk")


def show(user: User, some: Iterable[Doubt]) -> list[Doubt]:
    """Record that this person has seen these of their `doubts`."""
    shown = list(some)
    visibility.show(user, [doubt.for_check for doubt in shown], browsing=True)
    return shown


@transaction.atomic
def keep(user: User, check_id: int) -> None:
    doubt = get_object_or_404(doubts(user), pk=check_id)
    doubt.kept = True
    doubt.save(update_fields=["kept"])
    Event.objects.create(for_check_id=check_id, actor=user, description="kept the label on a second look")
