"""A trained system, loaded and ready to answer."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.torch import load_file

from verifier.labels import ImageRelation, Label
from verifier.metrics import Answer, Scores, score
from verifier.pipeline import Verifier
from verifier.store import checksum, first_line
from verifier.systems.cache import FeatureCache
from verifier.systems.card import Member
from verifier.systems.examples import Example, Rows, Text
from verifier.systems.kit import Kit
from verifier.systems.network import Network
from verifier.systems.pictures import BLANK
from verifier.systems.recipes import RECIPES
from verifier.types import ModelsUnavailable


class Trained:
    def __init__(self, network: Network, labels: list[str]) -> None:
        self.network, self.labels = network, labels

    @classmethod
    def load(
        cls, member: Member, weights: Path, desk: Verifier, cache: FeatureCache | None = None
    ) -> "Trained":
        kit = Kit(member.options, member.backbones, cache or FeatureCache(), desk)
        try:
            if checksum(weights) != member.weights:
                raise ValueError(f"{weights.name} has changed since it was trained.")
            network = RECIPES[member.system](kit)
            network.load_state_dict(load_file(weights))
        except ModelsUnavailable:
            raise
        except Exception as error:  # The folder may be anyone's, and wrong in any way.
            raise ModelsUnavailable(
                f"Could not load {member.system} from {weights.parent}: {first_line(error)}"
            ) from error
        return cls(network.to(kit.device), member.labels)

    def ready(self) -> "Trained":
        """Load every backbone now, so that the first claim does not wait for them."""
        text, photo = Text.of("a"), replace(BLANK, ocr="")
        self.chances([Example(claim=text, evidence=text, claim_image=photo, evidence_image=photo)])
        return self

    def chances(self, rows: Rows) -> list[dict[str, float]]:
        """Each row's probability of each class."""
        classes = self.network.classes
        found = (self.network.predict(rows) + 1e-9) * np.isin(classes, self.labels)
        answers = [dict(zip(classes, (row / row.sum()).tolist(), strict=True)) for row in found]
        for row, answer in zip(rows, answers, strict=True):
            if Label.REFUTE in answer and not row.both_pictures:
                for label in (Label.SUPPORT_MULTIMODAL, Label.INSUFFICIENT_MULTIMODAL):
                    answer[Label.compose(label.text_relation, ImageRelation.NONE)] += answer[label]
                    answer[label] = 0.0
        return answers

    def score(self, rows: Rows, chances: list[dict[str, float]]) -> Scores:
        best = [max(each.items(), key=lambda item: item[1]) for each in chances]
        answers = [Answer(row.label or "", *given) for row, given in zip(rows, best, strict=True)]
        return score(answers, self.network.classes)
