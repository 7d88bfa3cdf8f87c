from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.core.exceptions import ValidationError

from factcheck.claims.models import Claim, Tag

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


def load_names(claims: Sequence[Claim]) -> None:
    """Fill in `tag_names` for all of these with one query."""
    names = defaultdict(list)
    links = Claim.tags.through.objects.filter(claim__in=[claim.pk for claim in claims])
    for claim_id, name in links.values_list("claim", "tag__name"):
        names[claim_id].append(name)
    for claim in claims:
        claim.tag_names = sorted(names[claim.pk])
