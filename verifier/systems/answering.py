"""The verifier, with a trained system or an ensemble giving the label."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from verifier.catalog import Settings
from verifier.concurrency import Memo
from verifier.labels import CaptionLabel, ImageRelation, Label
from verifier.models import silent
from verifier.pipeline import UNSURE_BELOW, Verifier
from verifier.store import digest
from verifier.systems.card import Card, weights_file
from verifier.systems.examples import Example
from verifier.types import Case, Progress, Result

if TYPE_CHECKING:
    from verifier.systems.trained import Trained


class SystemVerifier(Verifier):
    """The desk's own models still do the OCR, find the passage and answer what no member does."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder, self.card = folder, Card.load(folder)
        super().__init__(replace(settings, model=folder if self.card.head else None))
        self._members: Memo[list[Trained]] = Memo(1)
        self._one_at_a_time = threading.Lock()  # A system uses every core, and is not safe to share.

    @property
    def version(self) -> str:
        return f"{self.card.version.rpartition('-')[0]}-{digest(self.card.version, super().version)[:8]}"

    def prepare(self, progress: Progress = silent) -> None:
        super().prepare(progress)
        self._loaded()

    def _loaded(self) -> list["Trained"]:
        def load() -> list["Trained"]:
            from verifier.systems.trained import Trained

            self.models.progress(f"Loading {self.card.title}", None)
            members = enumerate(self.card.members)
            return [
                Trained.load(member, self.folder / weights_file(n), self).ready() for n, member in members
            ]

        return self._members.get(None, load)

    def _check(self, case: Case) -> Result:
        result = super()._check(case)
        claim, evidence = case.claim.strip() or result.claim_ocr, case.evidence.strip() or result.evidence_ocr
        example = Example.of(replace(case, claim=claim, evidence=evidence))
        members = list(zip(self.card.members, self._loaded(), strict=True))
        labels: list[dict[str, float]] = []
        captions: list[float] = []
        with self._one_at_a_time:
            for member, trained in members:
                if member.judges_captions and result.out_of_context is not None:
                    captions.append(trained.chances([example])[0][CaptionLabel.OUT_OF_CONTEXT])
                elif not member.judges_captions and result.label:
                    labels += trained.chances([example])
        if captions:
            result = replace(result, out_of_context=sum(captions) / len(captions))
        if labels and self.card.head:
            labels.append({str(label): chance for label, chance in result.probabilities.items()})
        return self._relabelled(result, labels, example.both_pictures) if labels else result

    def _relabelled(
        self, result: Result, votes: Sequence[Mapping[str, float]], both_pictures: bool
    ) -> Result:
        chances = {label: sum(vote[label] for vote in votes) / len(votes) for label in Label}
        label = max(Label, key=chances.__getitem__)
        relation = label.image_relation(both_pictures=both_pictures) or result.image_relation
        # A passage is shown as the reason for the label, so one that argues for another must go.
        agrees = result.text_relation is label.text_relation
        return replace(
            result,
            label=label,
            confidence=chances[label],
            unsure=chances[label] < UNSURE_BELOW,
            probabilities=chances,
            text_relation=label.text_relation,
            findings=result.findings if agrees else (),
            image_relation=ImageRelation(relation),
            pictures=result.pictures if relation is result.image_relation else None,
        )
