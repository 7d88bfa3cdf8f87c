"""Runs every signal on a batch of cases, and has the head weigh them."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from verifier.catalog import Settings
from verifier.claim_parts import MOST_PARTS
from verifier.concurrency import Memo
from verifier.head import Head
from verifier.images import ImageError
from verifier.labels import ImageRelation, Label, TextRelation
from verifier.language import detect_language, detector
from verifier.models import Models, silent
from verifier.picture import Picture
from verifier.signals.ocr import Reading
from verifier.signals.pictures import same_photo
from verifier.stance import Stance, Texts, judge
from verifier.store import digest, fingerprint
from verifier.text import clean
from verifier.types import Case, Failure, ModelsUnavailable, Progress, Result

logger = logging.getLogger(__name__)

# Raise this when a change to the signals changes their features, so that the version changes too.
FEATURES = 2
UNSURE_BELOW = 0.55


class Verifier:
    def __init__(self, settings: Settings | None = None) -> None:
        """Quick: no network is loaded yet. Raises `ModelsUnavailable` if `settings.model` is unusable."""
        settings = settings or Settings()
        head = Head.load(settings.model) if settings.model else None
        self.models = Models(replace(settings, profile=head.profile) if head else settings)
        self.head = head or Head.shipped(self.models.profile)
        checkpoints = self.models.checkpoints.values()
        self._networks = [fingerprint(Path(c.name)) if c.is_folder else str(c) for c in checkpoints]
        self._readings: Memo[Reading] = Memo(2_000)
        self._vectors: Memo[np.ndarray] = Memo(4_000)

    @property
    def version(self) -> str:
        """Changes with the head, any checkpoint or the way that features are made."""
        return f"{self.models.profile}-{digest(FEATURES, self._networks, self.head)[:8]}"

    @property
    def feature_version(self) -> str:
        """As `version`, whatever the head. It starts with the profile."""
        return f"{self.models.profile}-{digest(FEATURES, self._networks)[:8]}"

    @property
    def batch_size(self) -> int:
        """Enough cases to keep the hardware busy, and few enough to finish in a few seconds."""
        return 128 if self.models.cuda else 4 * self.models.cores

    def report_to(self, progress: Progress) -> None:
        """Have `progress` told of downloads and conversions. Any thread may call it."""
        self.models.progress = progress

    def prepare(self, progress: Progress = silent) -> None:
        """Load now what `check` would load on first use, except the multilingual models."""
        self.report_to(progress)
        progress("Loading the models", None)
        models = self.models
        for load in (
            models.entailment,
            models.sentence,
            models.picture,
            models.caption_image,
            models.caption_text,
        ):
            load()
        models.text_reader()
        detector()

    def check(self, cases: Sequence[Case]) -> list[Result | Failure]:
        """One answer for each case, in order. Raises `ModelsUnavailable` if a model cannot be had."""
        return list(self.stream(cases))

    def stream(self, cases: Iterable[Case | Failure]) -> Iterator[Result | Failure]:
        """As `check`, holding only a batch's worth at a time. A failure keeps its place in the order."""
        return self.models.pool.stream(self._check_safely, cases, ahead=self.batch_size)

    def read(self, picture: Picture) -> Reading:
        """The text in an image. Like `picture_vector`, it remembers recent images by their content."""
        return self._readings.get(picture.key, lambda: self.models.text_reader()(picture.image))

    def picture_vector(self, picture: Picture) -> np.ndarray:
        return self._vectors.get(("picture", picture.key), lambda: self.models.picture()(picture.image))

    def known_picture_vector(self, key: bytes) -> np.ndarray | None:
        """What `picture_vector` remembers for the picture with this key, if anything."""
        return self._vectors.known(("picture", key))

    def _check_safely(self, case: Case | Failure) -> Result | Failure:
        if isinstance(case, Failure):
            return case
        if not case.claim.strip() and not case.claim_image and not case.claim_ocr:
            return Failure("The claim is empty. It needs text or an image.")
        try:
            return self._check(case)
        except ImageError as error:
            return Failure(str(error))
        except ModelsUnavailable:
            raise
        except Exception as error:
            logger.exception("A check failed.")
            return Failure(f"The models could not process this check ({type(error).__name__}).")

    def _check(self, case: Case) -> Result:
        head, limit = self.head, self.models.settings.max_megapixels
        first = Picture(case.claim_image, limit, name="Claim image") if case.claim_image else None
        second = Picture(case.evidence_image, limit, name="Evidence image") if case.evidence_image else None
        (readings, stance), caption, (similarity, pictures) = self.models.pool.together(
            lambda: self._words(case, first, second, head),
            lambda: self._caption_fit(clean(case.claim), first),
            lambda: self._compare_pictures(first, second, head),
        )
        features = stance.features | caption | similarity
        if not np.isfinite(list(features.values())).all():
            raise FloatingPointError("A network's output is not a number.")
        result = Result(
            model_version=self.version,
            findings=stance.findings,
            image_relation=head.image_relation(features),
            pictures=pictures,
            out_of_context=head.out_of_context(features),
            claim_ocr=readings[0].text,
            evidence_ocr=readings[1].text,
            language=detect_language(clean(case.claim) or clean(readings[0].text)),
            # The evidence's picture is seldom there for its text, unless it is all the evidence.
            notes=tuple(
                {each.note: None for each in readings[: 1 if case.evidence.strip() else 2] if each.note}
            ),
            features=features,
            feature_version=self.feature_version,
            other_parts=stance.other_parts,
            rivalled=stance.rivalled,
        )
        has_evidence = case.evidence.strip() or second or case.evidence_ocr
        return labelled(result, stance, head) if has_evidence else result

    def _words(
        self, case: Case, first: Picture | None, second: Picture | None, head: Head
    ) -> tuple[list[Reading], Stance]:
        def read(picture: Picture | None, given: str | None) -> Reading:
            return self.read(picture) if picture and given is None else Reading(given or "")

        readings = self.models.pool.together(
            lambda: read(first, case.claim_ocr), lambda: read(second, case.evidence_ocr)
        )
        texts = Texts(
            claim=case.claim,
            claim_ocr=readings[0].text,
            evidence=case.evidence,
            evidence_ocr=readings[1].text,
        )
        return readings, judge(texts, self.models, head)

    def _caption_fit(self, caption: str, picture: Picture | None) -> dict[str, float]:
        if not (caption and picture):
            return {}
        seen = self._vectors.get(("caption", picture.key), lambda: self.models.caption_image()(picture.image))
        return {"caption_fit": float(seen @ self.models.caption_text()(caption))}

    def _compare_pictures(
        self, first: Picture | None, second: Picture | None, head: Head
    ) -> tuple[dict[str, float], str | None]:
        if not (first and second):
            return {}, None
        features = {"picture_similarity": float(self.picture_vector(first) @ self.picture_vector(second))}
        if head.image_relation(features) is ImageRelation.DIFFERENT:
            return features, "unrelated"
        return features, "same_photo" if same_photo(first, second) else "same_scene"


def labelled(result: Result, stance: Stance, head: Head) -> Result:
    notes, doubtful = list(result.notes), False
    if stance.findings:
        relation, chances = head.stance(result.features), head.five_way(result.features)
        sides = {finding.stance for finding in stance.findings if finding.part == stance.findings[0].part}
        doubtful = sides >= {TextRelation.SUPPORT, TextRelation.REFUTE}
        notes += ["Passages of the evidence disagree with each other."] * doubtful
    else:
        # With no words nothing is supported or contradicted. Words that went unread could do either.
        relation, doubtful = TextRelation.INSUFFICIENT, bool(notes)
        chances = head.five_way(
            result.features, dict.fromkeys(TextRelation, 1 / 3) if doubtful else {relation: 1.0}
        )
        notes.append("The claim or the evidence has no readable text, so no texts were compared.")
    if stance.unchecked:
        doubtful |= relation is TextRelation.SUPPORT
        notes.append(f"Only the {MOST_PARTS} sentences of the claim closest to the evidence were checked.")
    label = Label.compose(relation, result.image_relation)
    return replace(
        result,
        label=label,
        text_relation=relation,
        probabilities=chances,
        confidence=chances[label],
        unsure=doubtful or chances[label] < UNSURE_BELOW,
        notes=tuple(notes),
    )
