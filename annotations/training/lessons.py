"""The desk's final labels, each with the stored features of its check."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotations.exports.splits import splits_of
from annotations.models import Placement
from annotations.training import queries
from factcheck.claims import model_store
from factcheck.claims.jobs import broker, leases
from factcheck.claims.models import Check, ModelVersion, Prediction, Priority, Queue, Status
from verifier.catalog import PROFILES
from verifier.labels import CaptionLabel, ImageRelation, Label
from verifier.learning.examples import Example
from verifier.pipeline import Verifier
from verifier.types import Progress

CHUNK = 2000


@dataclass(frozen=True, slots=True)
class Lesson:
    example: Example
    feature_version: str
    split: str
    outcome: dict[str, str]


def profile_in_use() -> str | None:
    """The predicting workers' choice, which may not be this machine's."""
    active = model_store.active()
    if active and active.profile:
        return active.profile
    newest = Prediction.objects.filter(made_by=active).order_by("-pk").values_list("feature_version").first()
    profile = newest[0].partition("-")[0] if newest else None
    return profile if profile in PROFILES else None


def starting_point() -> tuple[ModelVersion | None, Verifier]:
    """What a refit starts from: the shipped model, unless the active one has fine-tuned layers."""
    active = model_store.active()
    base = (active.base or active) if active and active.kind == ModelVersion.Kind.TUNED else None
    return base, model_store.verifier_of(base, profile_in_use())


def all_lessons(feature_version: str, progress: Progress) -> list[Lesson]:
    """Oldest first, with features of that version where a check has any, and else its newest."""
    ids = list(queries.labelled().order_by("pk").values_list("pk", flat=True))
    splits_of(ids, progress)
    lessons: list[Lesson] = []
    for start in range(0, len(ids), CHUNK):
        progress("Reading the labels", start / len(ids))
        lessons += lessons_of(queries.labelled().filter(pk__in=ids[start : start + CHUNK]), feature_version)
    return lessons


def lessons_of(checks: QuerySet[Check], feature_version: str) -> Iterator[Lesson]:
    outcomes = checks.order_by("pk").values_list("pk", *queries.OUTCOME)
    rows = {pk: outcome for pk, *outcome in outcomes}
    placed = Placement.objects.filter(pk__in=rows).values_list("pk", "split", "keys")
    # The first key stands for the claim.
    places = {pk: (split, keys.partition(" ")[0]) for pk, split, keys in placed}
    stored: dict[int, list[Any]] = {}
    predictions = Prediction.objects.filter(for_check__in=rows).order_by("pk")
    for pk, *found in predictions.values_list(
        "for_check", "feature_version", "features", "signals__other_parts"
    ):
        if pk not in stored or found[0] == feature_version or stored[pk][0] != feature_version:
            stored[pk] = found
    for pk, (label, caption, pictures) in rows.items():
        if pk in stored:
            (version, features, other_parts), (split, group) = stored[pk], places.get(pk, ("", str(pk)))
            image = Label(label).image_relation(both_pictures=True) if label else None
            example = Example(
                id=pk,
                group=group,
                features=features,
                other_parts=other_parts or (),
                text=Label(label).text_relation if label else None,
                image=ImageRelation(pictures) if pictures else image,
                caption=CaptionLabel(caption) if caption else None,
            )
            yield Lesson(example, version, split, dict(zip(queries.OUTCOME, rows[pk], strict=True)))


def refresh(lessons: list[Lesson]) -> None:
    """Have the networks read these checks again, when nothing else is waiting."""
    for start in range(0, len(lessons), CHUNK):
        ids = [lesson.example.id for lesson in lessons[start : start + CHUNK]]
        Check.objects.filter(pk__in=ids, status=Status.DONE).update(**leases.afresh(Priority.BACKGROUND))
        broker.announce(Queue.MODELS)
