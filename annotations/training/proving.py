"""Scores a version beside the active model, on checks that neither was trained on."""

from dataclasses import asdict
from typing import Any

from annotations.exports import selection
from annotations.training import queries
from annotations.training.lessons import CHUNK, Lesson, profile_in_use
from factcheck.claims import model_store
from factcheck.claims.jobs.predictions import case_of, rated
from factcheck.claims.models import Check, ModelVersion
from verifier.learning import FEWEST_TO_COMPARE
from verifier.learning.comparison import Contest, compare, verdict
from verifier.learning.examples import Answers, answers, answers_in
from verifier.learning.folder import SEEN_FILE, claim_key, seen_claims
from verifier.pipeline import Verifier
from verifier.types import Progress

ENOUGH_ALONE = 100  # With this many of a more trustworthy kind of label, the other kinds are left out.
MOST_TO_RUN = 1000
MOST_FLIPS = 100


class Contestant:
    def __init__(self, version: ModelVersion | None, progress: Progress) -> None:
        self.version, self.progress = version, progress
        self.verifier: Verifier = model_store.verifier_of(version, profile_in_use())
        self.seen = seen_claims(model_store.folder_of(version)) if version else None

    def reads(self, lesson: Lesson) -> bool:
        """Whether the stored features give its answer."""
        is_system = self.version and self.version.kind == ModelVersion.Kind.SYSTEM
        return not is_system and lesson.feature_version == self.verifier.feature_version

    def answer(self, lessons: list[Lesson]) -> list[Answers]:
        stored = [lesson.example for lesson in lessons if self.reads(lesson)]
        given = dict(zip([each.id for each in stored], answers(self.verifier.head, stored), strict=True))
        known = self.version.answers if self.version else {}
        missing = [each.example.id for each in lessons if each.example.id not in given]
        if missing := [pk for pk in missing if str(pk) not in known]:
            known = known | self._run(missing)
            ModelVersion.objects.filter(pk=self.version.pk if self.version else 0).update(answers=known)
        return [given.get(each.example.id) or known.get(str(each.example.id), {}) for each in lessons]

    def _run(self, ids: list[int]) -> dict[str, Answers]:
        verifier, found = self.verifier, {}
        for start in range(0, len(ids), verifier.batch_size):
            self.progress(
                f"Running {self.version or 'the shipped model'} on held-out checks", start / len(ids)
            )
            batch = Check.objects.filter(pk__in=ids[start : start + verifier.batch_size])
            checks = list(batch.select_related("claim", "evidence"))
            for check, result in zip(checks, verifier.check(list(map(case_of, checks))), strict=True):
                found[str(check.pk)] = answers_in(rated(verifier, check, result))
        return found


def prove(version: ModelVersion, lessons: list[Lesson], progress: Progress) -> list[Lesson]:
    """Save its comparison, and return the lessons that it was scored on. Raises `ModelsUnavailable`."""
    active = model_store.active()
    # The active model itself is set beside the shipped one.
    baseline = None if active == version else active
    old, new = Contestant(baseline, progress), Contestant(version, progress)
    held, basis, counts = _most_trustworthy(_unseen(lessons, old, new))
    before = old.answer(held)
    new.verifier.models.adopt(old.verifier.models)
    if version.kind != ModelVersion.Kind.HEAD and version.comparison is None:
        progress(f"Loading {version}", None)
        new.verifier.prepare()
    contests = compare([lesson.example for lesson in held], before, new.answer(held))
    most = max((contest.rows for contest in contests), default=0)
    version.baseline = baseline
    version.comparison = {
        "verdict": verdict(contests),
        "more_labels": queries.labels_for(FEWEST_TO_COMPARE - most),
        "basis": basis,
        **counts,
        "training_unknown": any(map(_training_unknown, (version, baseline))),
        "contests": [_summary(contest) for contest in contests],
    }
    ModelVersion.objects.filter(pk=version.pk).update(
        baseline=baseline, comparison=version.comparison, error=""
    )
    return held


def _unseen(lessons: list[Lesson], old: Contestant, new: Contestant) -> list[Lesson]:
    held = [lesson for lesson in lessons if lesson.split in queries.HELD_OUT and lesson.example.truths]
    if seen := (old.seen or set()) | (new.seen or set()):
        checks = queries.labelled().filter(placement__split__in=queries.HELD_OUT)
        claims = checks.values_list("pk", "claim__text", "claim__ocr").iterator(CHUNK)
        trained_on = {pk for pk, text, ocr in claims if claim_key(text.strip() or ocr) in seen}
        held = [lesson for lesson in held if lesson.example.id not in trained_on]
    quick = [lesson for lesson in held if old.reads(lesson) and new.reads(lesson)]
    return quick if len(quick) >= min(len(held), ENOUGH_ALONE) else held[-MOST_TO_RUN:]


def _most_trustworthy(held: list[Lesson]) -> tuple[list[Lesson], str, dict[str, int]]:
    """People who saw the active model's suggestion tend to follow it, which flatters that model."""
    checks = queries.labelled().filter(placement__split__in=queries.HELD_OUT)
    ids = {lesson.example.id for lesson in held}
    blind, reviewed = (
        ids.intersection(checks.filter(pk__in=kind).values_list("pk", flat=True))
        for kind in (selection.blind(), selection.answered())
    )
    enough = (kind for kind in (("blind", blind), ("reviews", reviewed)) if len(kind[1]) >= ENOUGH_ALONE)
    basis, ids = next(enough, ("all", ids))
    counts = {"checks": len(ids), "blind": len(ids & blind), "imported": len(ids - reviewed)}
    return [lesson for lesson in held if lesson.example.id in ids], basis, counts


def _training_unknown(version: ModelVersion | None) -> bool:
    root = version and (version.base or version)
    return bool(root and root.origin == ModelVersion.Origin.UPLOADED and SEEN_FILE not in root.files)


def _summary(contest: Contest) -> dict[str, Any]:
    return asdict(contest) | {
        "difference": contest.after - contest.before,
        "fixed": sum(flip.after == flip.truth for flip in contest.flips),
        "broken": sum(flip.before == flip.truth for flip in contest.flips),
        "flipped": len(contest.flips),
        "flips": [asdict(flip) for flip in contest.flips[-MOST_FLIPS:]],
    }
