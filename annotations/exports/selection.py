"""Which checks an export holds."""

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from annotations.exports.options import Options
from annotations.models import Annotation, Origin
from factcheck.claims import tags
from factcheck.claims.models import Check, ReviewState
from verifier.labels import CaptionLabel

PRIVATE = Q(claim__private=True) | Q(imported_from__private=True)


def selected(options: Options) -> QuerySet[Check]:
    """Oldest first. No option lets a private check in."""
    return _filtered(options).filter(~PRIVATE & _shelved(options) & _labelled(options)).order_by("pk")


def left_out(options: Options) -> list[str]:
    """How many checks match the filters and still stay behind, by reason: "3 private"."""
    shelved, labelled = _shelved(options), _labelled(options)
    reasons = {"private": PRIVATE & shelved & labelled}
    if not options.archived:
        reasons["archived"] = ~shelved & labelled
    if not options.all:
        disputed = Q(review_state=ReviewState.DISPUTED)
        reasons["disputed"] = shelved & ~labelled & disputed
        others, captioned = shelved & ~labelled & ~disputed, ~Q(final_caption="")
        reasons["with only a caption label, which this format lacks"] = others & captioned
        reasons["without a final label"] = others & ~captioned
    counts = _filtered(options).aggregate(
        **{f"count_{number}": Count("pk", filter=rule) for number, rule in enumerate(reasons.values())}
    )
    return [f"{count:,} {reason}" for reason, count in zip(reasons, counts.values(), strict=True) if count]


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
        "created_at__date__gte": options.since,
        "created_at__date__lte": options.until,
    }
    checks = Check.objects.filter(**{lookup: value for lookup, value in lookups.items() if value})
    assured = (blind() if options.blind else Q()) | (_twice_reviewed() if options.twice_reviewed else Q())
    return checks.filter(assured & (_corrected() if options.corrected else Q()))


def reviews() -> QuerySet[Annotation]:
    return Annotation.objects.standing().filter(for_check=OuterRef("pk")).exclude(origin=Origin.IMPORT)


def _final_label() -> Q:
    return Q(label=OuterRef("final_label")) & ~Q(label="")


def _final_caption() -> Q:
    return Q(caption=OuterRef("final_caption")) & ~Q(caption="")


def _corrected() -> Q:
    """Against the prediction of the time, so that a better model does not unmake a correction."""
    label = _final_label() & Q(prediction__label__gt="") & ~Q(prediction__label=F("label"))
    chance = "prediction__signals__out_of_context"
    # Both bounds, since a JSON null sorts above every number in SQLite and below in PostgreSQL.
    caption = _final_caption() & (
        Q(caption=CaptionLabel.PRISTINE, **{f"{chance}__gte": 0.5, f"{chance}__lte": 1})
        | Q(caption=CaptionLabel.OUT_OF_CONTEXT, **{f"{chance}__gte": 0, f"{chance}__lt": 0.5})
    )
    return Q(Exists(reviews().filter(label | caption)))


def blind() -> Q:
    unswayed = reviews().filter(is_answer=True, saw_prediction=False, saw_answers=False)
    return Q(Exists(unswayed.filter(_final_label() | (Q(label="") & _final_caption()))))


def _twice_reviewed() -> Q:
    people = (
        reviews().filter(is_answer=True).values("for_check").annotate(people=Count("author", distinct=True))
    )
    return Q(Exists(people.filter(people__gte=2)))
