from collections.abc import Iterable

from django.core.exceptions import ValidationError

from factcheck.claims.models import Tag

MAX_LENGTH = 60


def normal(name: str) -> str:
    """`#Flood ` and `flood` are one tag."""
    return " ".join(name.lower().split()).lstrip("#")


def tags_named(names: Iterable[str]) -> list[Tag]:
    """Find or create each tag."""
    wanted = {normal(name) for name in names} - {""}
    if any(len(name) > MAX_LENGTH for name in wanted):
        raise ValidationError({"tags": f"A tag can have at most {MAX_LENGTH} characters."})
    Tag.objects.bulk_create([Tag(name=name) for name in wanted], ignore_conflicts=True)
    return list(Tag.objects.filter(name__in=wanted))
