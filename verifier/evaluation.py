"""Sets results against known labels, for each of the questions that a label can answer."""

from verifier.labels import CaptionLabel, Label, TextRelation
from verifier.metrics import Answer, Scores, score
from verifier.types import Failure, Result

TASKS: dict[str, list[str]] = {
    "five_way": list(Label),
    "text_relation": list(TextRelation),
    "caption": list(CaptionLabel),
}


class Evaluation:
    def __init__(self) -> None:
        self.answers: dict[str, list[Answer]] = {task: [] for task in TASKS}

    def add(
        self,
        outcome: Result | Failure,
        *,
        label: Label | None = None,
        text_relation: TextRelation | None = None,
        caption_label: CaptionLabel | None = None,
    ) -> None:
        given = _given(outcome) if isinstance(outcome, Result) else {}
        for task, truth in zip(TASKS, (label, text_relation, caption_label), strict=True):
            if truth:
                self.answers[task].append(Answer(truth, *given[task]) if task in given else Answer(truth))

    def scores(self) -> dict[str, Scores]:
        """For each task that has a labelled row."""
        return {task: score(answers, TASKS[task]) for task, answers in self.answers.items() if answers}


def _given(result: Result) -> dict[str, tuple[str, float]]:
    given: dict[str, tuple[str, float]] = {}
    if result.label:
        relation = result.label.text_relation
        given["five_way"] = result.label, result.probabilities[result.label]
        chances = [
            chance for label, chance in result.probabilities.items() if label.text_relation is relation
        ]
        given["text_relation"] = relation, sum(chances)
    if (chance := result.out_of_context) is not None:
        misfit = chance >= 0.5
        given["caption"] = (
            (CaptionLabel.OUT_OF_CONTEXT, chance) if misfit else (CaptionLabel.PRISTINE, 1 - chance)
        )
    return given
