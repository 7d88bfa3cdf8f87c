"""Runs every signal on a batch of cases, and has the head weigh them."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from verifier.catalog import Settings
from verifier.concurrency import Memo
from verifier.head import Head
from verifier.images import ImageError
from verifier.labels import ImageRelation, Label
from verifier.language import ENGLISH, detect_language, detector
from verifier.models import Models, silent
from verifier.picture import Picture
from verifier.signals.entailment import compare_texts
from verifier.signals.line_reader import LineReader
from verifier.signals.ocr import Reading, read_text
from verifier.signals.pictures import same_photo
from verifier.store import digest, fingerprint
from verifier.text import clean
from verifier.types import Case, Failure, Finding, ModelsUnavailable, Progress, Result

logger = logging.getLogger(__name__)

# Raise this when a change to the signals changes their features, so that the version changes too.
FEATURES = 1
UNSURE_BELOW = 0.55


class Verifier:
    def __init__(self, settings: Settings | None = None) -> None:
        """Quick: no network is loaded yet. Raises `ModelsUnavailable` if `settings.model` is unusable."""
        settings = settings or Settings()
        head = Head.load(settings.model) if settings.model else None
        self.models = Models(replace(settings, profile=head.profile) if head else settings)
        self.head = head or Head.shipped(self.models.profile)
        self._readings: Memo[Reading] = Memo(2_000)
        self._vectors: Memo[np.ndarray] = Memo(4_000)

    @property
    def version(self) -> str:
        return f"{self.models.profile}-{digest(FEATURES, self.models.checkpoints, self.head)[:8]}"

    @property
    def batch_size(self) -> int:
        return 128 if self.models.cuda else 4 * self.models.cores

    @cached_property
    def _line_reader(self) -> LineReader:
        return LineReader(self.models.cores, cuda=self.models.cuda)

    def prepare(self, progress: Progress = silent) -> None:
        models = self.models
        models.progress = progress
        progress("Loading the models", None)
        for load in (
            models.entailment,
            models.sentence,
            models.picture,
            models.caption_image,
            models.caption_text,
            detector,
        ):
            load()

    def check(self, cases: Sequence[Case]) -> list[Result | Failure]:
        return self.models.pool.map(self._check_safely, cases)

    def _check_safely(self, case: Case) -> Result | Failure:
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
        models, head = self.models, self.head
        first, second = (Picture(data) if data else None for data in (case.claim_image, case.evidence_image))
        features: dict[str, float] = {}

        def read(picture: Picture | None, given: str | None) -> str:
            if given is not None or not picture:
                return given or ""
            return read_text(picture.image, self._line_reader, None, models.pool).text

        claim_ocr = read(first, case.claim_ocr)
        evidence_ocr = "" if case.evidence.strip() else read(second, case.evidence_ocr)
        claim, evidence = case.claim.strip() or claim_ocr, evidence_ocr or case.evidence
        if first and case.claim.strip():
            features["caption_fit"] = float(
                models.caption_image()(first.image) @ models.caption_text()(clean(claim))
            )
        if first and second:
            features["picture_similarity"] = float(
                models.picture()(first.image) @ models.picture()(second.image)
            )
        relation = head.image_relation(features)
        pictures: Any = {ImageRelation.SIMILAR: "same_scene", ImageRelation.DIFFERENT: "unrelated"}.get(
            relation
        )
        result = Result(
            model_version=self.version,
            image_relation=relation,
            pictures=pictures,
            out_of_context=head.out_of_context(features),
            claim_ocr=claim_ocr,
            evidence_ocr=evidence_ocr,
            language=detect_language(clean(claim)),
            features=features,
        )
        if not (claim and evidence.strip()):
            return result
        multilingual = bool({result.language, detect_language(evidence)} - {ENGLISH, ""})
        best = compare_texts(claim, evidence, models, multilingual=multilingual)[0]
        features |= best.features
        stance, chances = head.stance(features), head.five_way(features)
        label = Label.compose(stance, relation)
        finding = Finding(
            part=best.part,
            passage=best.quote.of(evidence),
            start=best.quote.start,
            end=best.quote.end,
            stance=stance,
            source="evidence_ocr" if evidence_ocr else "evidence",
        )
        return replace(
            result,
            label=label,
            confidence=chances[label],
            unsure=chances[label] < UNSURE_BELOW,
            probabilities=chances,
            text_relation=stance,
            findings=(finding,),
        )
