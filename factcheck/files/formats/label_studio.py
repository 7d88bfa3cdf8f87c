"""A Label Studio task as a row. Its predictions are not labels, and are left out."""

from collections import defaultdict
from typing import Any

from factcheck.files.values import label_named
from verifier.labels import CaptionLabel


def is_task(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("data"), dict) and "claim" not in value


def cells(task: dict[str, Any]) -> dict[str, Any]:
    answers = {
        name: next(iter(chosen)) if len(chosen) == 1 else "" for name, chosen in _answers(task).items()
    }
    if "label" in answers and "text_relation" in task["data"]:
        answers["text_relation"] = ""  # It went with the label that the task was made with.
    return ({"id": task["id"]} if "id" in task else {}) | task["data"] | answers


def is_disputed(task: dict[str, Any]) -> bool:
    return any(len(chosen) > 1 for chosen in _answers(task).values())


def _answers(task: dict[str, Any]) -> dict[str, set[str]]:
    annotations = [each for each in _objects(task.get("annotations")) if not each.get("was_cancelled")]
    answers = defaultdict(set)
    for annotation in [each for each in annotations if each.get("ground_truth")] or annotations:
        for result in _objects(annotation.get("result")):
            value = result.get("value")
            choices = value.get("choices") if isinstance(value, dict) else None
            for choice in map(str, choices if isinstance(choices, list) else []):
                answers[_column(choice, result)].add(choice)
    return answers


def _column(choice: str, result: dict[str, Any]) -> str:
    # Each project names its own controls, so the choice says more than the name.
    label = label_named(choice)
    if label is None:
        return str(result.get("from_name", "choice"))
    return "caption_label" if isinstance(label, CaptionLabel) else "label"


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
