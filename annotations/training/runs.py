"""A training run. Nothing that it does touches the active model until its last step."""

from dataclasses import replace

from django.db import transaction

from annotations.exports.selection import PRIVATE
from annotations.models import Doubt, Split, TrainingPolicy
from annotations.training import promotion, queries, versions
from annotations.training.lessons import Lesson, all_lessons, refresh, starting_point
from annotations.training.proving import prove
from factcheck.claims import model_store
from factcheck.claims.jobs.handlers import JobFailed
from factcheck.claims.models import Check, ModelVersion
from verifier.head import Head
from verifier.learning import FEWEST_TO_TRAIN
from verifier.learning.comparison import learning_curve
from verifier.learning.examples import Example
from verifier.learning.refit import EVENNESS, STRENGTH, refit
from verifier.learning.second_look import suspicions
from verifier.store import digest
from verifier.types import Case, Progress

MOST_DOUBTS = 1000
DOUBTED_BELOW = 0.25


def refit_head(draft: ModelVersion, progress: Progress) -> ModelVersion:
    """`draft` says who asked."""
    base, start = starting_point()
    lessons = all_lessons(start.feature_version, progress)
    if not base:
        refresh([lesson for lesson in lessons if lesson.feature_version != start.feature_version])
    # Tuned layers are too sure of the rows that they were tuned on.
    tuned_on = set(base.tuned_on if base else ())
    usable = [
        lesson
        for lesson in lessons
        if lesson.feature_version == start.feature_version and lesson.example.id not in tuned_on
    ]
    train = _training_rows(usable, unread=0 if base else len(lessons) - len(usable))
    progress("Fitting", None)
    draft.base, draft.options = base, {"strength": STRENGTH, "evenness": EVENNESS}
    with versions.scratch() as folder:
        refit(start.head, train).save(folder)
        progress("Saving", None)
        version = versions.add(folder, _described(draft, train, start.feature_version))
    scored = {lesson.example.id for lesson in prove(version, lessons, progress)}
    progress("Drawing the learning curve", None)
    held = [lesson.example for lesson in usable if lesson.example.id in scored]
    if held:
        question = "label" if any("label" in example.truths for example in held) else "caption"
        curve = learning_curve(start.head, train, held, question)
        ModelVersion.objects.filter(pk=version.pk).update(curve=curve)
    progress("Looking for labels that may be wrong", None)
    _note_doubts(start.head, usable)
    return version


def fine_tune(draft: ModelVersion, progress: Progress) -> ModelVersion:
    """A network can learn its rows by heart, and it can be downloaded, so private claims stay out."""
    from verifier.learning import tuning

    _, current = starting_point()
    start = model_store.verifier_of(None, current.models.profile)
    lessons = all_lessons(start.feature_version, progress)
    private = set(queries.labelled().filter(PRIVATE).values_list("pk", flat=True))
    # Tuning changes the text features alone, and those are made afresh.
    readable = (start.feature_version, current.feature_version)
    train = _training_rows(
        [each for each in lessons if each.feature_version in readable and each.example.id not in private]
    )
    with versions.scratch() as folder:
        # The tuned network is made for this machine in the scratch folder, in case the run ends early.
        start.models.settings = replace(start.models.settings, derived=folder)
        draft.options = tuning.fine_tune(start, train, _texts, folder, progress)
        draft.tuned_on = [example.id for example in train]
        progress("Saving", None)
        version = versions.add(folder, _described(draft, train, start.feature_version))
    prove(version, lessons, progress)
    return version


def score(version: ModelVersion, progress: Progress) -> None:
    prove(version, all_lessons(starting_point()[1].feature_version, progress), progress)


@transaction.atomic
def promote_if_clearly_better(version: ModelVersion) -> None:
    # A version that was promoted before and is not active now was turned down by someone.
    if (
        TrainingPolicy.locked().auto_promote
        and version.comparison
        and version.comparison["verdict"] == "better"
        and version.baseline_id == model_store.active_id()
        and not version.promotions.exists()
    ):
        promotion.activate(None, version)


def _training_rows(lessons: list[Lesson], unread: int = 0) -> list[Example]:
    train = [lesson.example for lesson in lessons if lesson.split == Split.TRAIN and lesson.example.targets]
    if len(train) < FEWEST_TO_TRAIN:
        waiting = f" The models are reading {unread:,} more again: try once they are done." if unread else ""
        raise JobFailed(
            f"Training needs {FEWEST_TO_TRAIN} labelled checks besides the held-out ones, "
            f"and there are {len(train)}.{waiting}"
        )
    return train


def _described(draft: ModelVersion, train: list[Example], feature_version: str) -> ModelVersion:
    draft.labels = len(train)
    draft.data_version = digest(feature_version, [(example.id, example.targets) for example in train])[:12]
    return draft


def _texts(example: Example) -> Case | None:
    fields = {"claim": "claim__text", "claim_ocr": "claim__ocr"}
    fields |= {"evidence": "evidence__text", "evidence_ocr": "evidence__ocr"}
    row = Check.objects.filter(pk=example.id).values_list(*fields.values()).first()
    return Case(**dict(zip(fields, row, strict=True))) if row else None


def _note_doubts(prior: Head, lessons: list[Lesson]) -> None:
    outcomes = {lesson.example.id: lesson.outcome for lesson in lessons}
    found = suspicions(prior, [lesson.example for lesson in lessons])
    with transaction.atomic():
        kept = set(queries.standing_doubts().filter(kept=True).values_list("pk", flat=True))
        Doubt.objects.exclude(pk__in=queries.standing_doubts().filter(kept=True)).delete()
        found = [each for each in found if each.chance < DOUBTED_BELOW and each.id not in kept][:MOST_DOUBTS]
        alive = set(Check.objects.filter(pk__in=[each.id for each in found]).values_list("pk", flat=True))
        Doubt.objects.bulk_create(
            [
                Doubt(
                    pk=each.id,
                    given=each.given,
                    chance=each.chance,
                    likeliest=each.likeliest,
                    **outcomes[each.id],
                )
                for each in found
                if each.id in alive
            ],
            ignore_conflicts=True,
        )
