"""The filters that the list, the queue and the API share. Each is a parameter in the URL."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q

from annotations import visibility
from factcheck.accounts.models import User
from factcheck.claims import search, tags
from factcheck.claims.models import Check, ReviewState, Status
from factcheck.config import MAX_ID
from verifier.labels import CaptionLabel, Label

NOBODY = "-"


class Choice(forms.ChoiceField):
    def __init__(self, values: Any) -> None:
        message = f"Choose one of {', '.join(values)}."
        super().__init__(
            choices=[(v, v) for v in values], required=False, error_messages={"invalid_choice": message}
        )


FIELDS: dict[str, forms.Field] = {
    "q": forms.CharField(required=False, max_length=1000),
    "import": forms.IntegerField(required=False, min_value=1, max_value=MAX_ID),
    "tag": forms.CharField(required=False),
    "assignee": forms.CharField(required=False),
    "external_id": forms.CharField(required=False, strip=False),
    "predicted": Choice(Label),
    "final": Choice([*Label, *CaptionLabel]),
    "review": Choice(ReviewState.values),
    "status": Choice(Status.values),
    "urgent": Choice(["true", "false"]),
    "archived": Choice(["true", "false", "any"]),
}


def parse(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The filters that are set. Other parameters are ignored."""
    chosen = {}
    for name, field in FIELDS.items():
        if parameters.get(name) not in (None, ""):
            try:
                chosen[name] = field.clean(parameters[name])
            except ValidationError as error:
                raise ValidationError({name: error.messages}) from None
    return {name: value for name, value in chosen.items() if value}


def condition(user: User, chosen: Mapping[str, Any], *, browsing: bool = False) -> Q:
    """A filter on something hidden from this person leaves the check out, whatever its value."""
    found = Q() if chosen.get("archived") == "any" else Q(archived=chosen.get("archived") == "true")
    for name, value in chosen.items():
        match name:
            case "q":
                found &= search.matching(Check, value)
            case "import":
                found &= Q(imported_from=value)
            case "tag":
                found &= Q(claim__tags__name=tags.normal(value))
            case "assignee" if value == NOBODY:
                found &= Q(assignee=None)
            case "assignee":
                named = User.objects.filter(username__iexact=value).values_list("pk", flat=True)
                found &= Q(assignee__in=list(named))
            case "predicted":
                found &= Q(predicted_label=value) & visibility.prediction_visible(user)
            case "final":
                found &= (Q(final_label=value) | Q(final_caption=value)) & visibility.answers_visible(
                    user, browsing=browsing
                )
            case "review":
                found &= Q(review_state=value)
            case "urgent":
                found &= Q(urgent=value == "true")
            case "status" | "external_id":
                found &= Q(**{name: value})
    return found


def ids(values: Iterable[str]) -> list[int]:
    """The check ids that a page sent."""
    field = forms.IntegerField(min_value=1, max_value=MAX_ID)
    return [field.clean(value) for value in values]
