"""Which checks an export holds."""

from datetime import datetime, time
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotations.exports.options import Options
from annotations.models import Annotation, Origin
from factcheck.claims import tags
from factcheck.claims.models import Check, Claim, Import, ReviewState
from verifier.labels import CaptionLabel

# Unlike a join, this reads a check's claim only once its other conditions hold.
_PRIVATE_CLAIM = Exists(Claim.objects.filter(pk=OuterRef("claim"), private=True))
PRIVATE = Q(_PRIVATE_CLAIM) | Q(imported_from__in=Import.objects.filter(private=True))
FINAL_LABEL = Q(label__gt="", label=F("for_check__final_label"))
FINAL_CAPTION = Q(caption__gt="", caption=F("for_check__final_caption"))

CheckIds = QuerySet[Annotation, Any]


def selected(options: Options) -> QuerySet[Check]:
    """Oldest first. No option lets a private check in."""
    return _filtered(options).filter(~PRIVATE & _shelved(options) & _labelled(options)).order_by("pk")


def summary(options: Options) -> dict[str, Any]:
    """The `count` of selected checks, and those `left_out` that match the filters, by reason: "3 private"."""
    shelved, labelled = _shelved(options), _labelled(options)
    disputed = Q(review_state=ReviewState.DISPUTED)
    # Each is tested on every check, so each starts with what rules out most.
    rules = {
        "shelved": shelved,
        "wanted": labelled & shelved,
        "private": labelled & shelved & PRIVATE,
        "archive": Q(archived=True) & labelled,
        "disputed": disputed & shelved & ~labelled,
        "captioned": ~Q(final_caption="") & shelved & ~labelled & ~disputed,
    }
    counts = _filtered(options).aggregate(**{name: Count("pk", filter=rule) for name, rule in rules.items()})
    in_dispute, captioned = (0 if options.all else counts[name] for name in ("disputed", "captioned"))
    reasons = {
        "private": counts["private"],
        "archived": 0 if options.archived else counts["archive"],
        "disputed": in_dispute,
        "with only a caption label, which this format lacks": captioned,
        "without a final label": counts["shelved"] - counts["wanted"] - in_dispute - captioned,
    }
    left_out = [f"{count:,} {reason}" for reason, count in reasons.items() if count]
    return {"count": counts["wanted"] - counts["private"], "left_out": left_out}


def _shelved(options: Options) -> Q:
    return Q() if options.archived else Q(archived=False)


def _labelled(options: Options) -> Q:
    if options.all:
        return Q()
    # Factify has no column for a caption label.
    return ~Q(final_label="") if options.format == "factify" else ~Q(final_label="", final_caption="")


def _filtered(options: Options) -> QuerySet[Check]:
    lookups = {
        "imported_from": options.import_id,
        "claim__tags__name": tags.normal(options.tag),
        "created_at__gte": options.since and timezone.make_aware(datetime.combine(options.since, time.min)),
        "created_at__lte": options.until and timezone.make_aware(datetime.combine(options.until, time.max)),
    }
    checks = Check.objects.filter(**{lookup: value for lookup, value in lookups.items() if value})
    assured = [
        ids for ids, asked in ((blind(), options.blind), (_twice_reviewed(), options.twice_reviewed)) if asked
    ]
    if assured:
        checks = checks.filter(pk__in=assured[0].union(*assured[1:]))
    return checks.filter(pk__in=_corrected()) if options.corrected else checks


def answered() -> CheckIds:
    """By a person on the desk."""
    return _reviews().filter(is_answer=True)


def blind() -> CheckIds:
    unswayed = answered().filter(saw_prediction=False, saw_answers=False)
    return unswayed.filter(FINAL_LABEL | (Q(label="") & FINAL_CAPTION))


def _twice_reviewed() -> CheckIds:
    several = (
        Annotation.objects.values("for_check").alias(rows=Count("*")).filter(rows__gte=2)
    )  # The quick part.
    return (
        answered()
        .filter(for_check__in=several)
        .alias(people=Count("author", distinct=True))
        .filter(people__gte=2)
    )


def _corrected() -> CheckIds:
    """Against the prediction of the time, so that a better model does not unmake a correction."""
    labels = _reviews().filter(FINAL_LABEL, predicted_label__gt="").exclude(predicted_label=F("label"))
    chance = "prediction__signals__out_of_context"
    # Both bounds, since a JSON null sorts above every number in SQLite and below in PostgreSQL.
    captions = _reviews().filter(
        FINAL_CAPTION,
        Q(caption=CaptionLabel.PRISTINE, **{f"{chance}__gte": 0.5, f"{chance}__lte": 1})
        | Q(caption=CaptionLabel.OUT_OF_CONTEXT, **{f"{chance}__gte": 0, f"{chance}__lt": 0.5}),
    )
    return labels.union(captions)


def _reviews() -> CheckIds:
    return Annotation.objects.standing().exclude(origin=Origin.IMPORT).values("for_check")
