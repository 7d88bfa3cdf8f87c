"""How good a set of answers is. Intervals hold 95% of seeded bootstrap resamples of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

RESAMPLES = 1000
BINS = 10
NO_ANSWER = "no answer"


@dataclass(frozen=True, slots=True)
class Answer:
    truth: str
    given: str = NO_ANSWER
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class LabelScore:
    precision: float
    recall: float
    f1: float
    rows: int


@dataclass(frozen=True, slots=True)
class Bin:
    confidence: float
    accuracy: float
    rows: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Scores:
    """Means are over the labels that the rows hold. A row with no answer counts as wrong."""

    rows: int
    accuracy: float
    macro_f1: float
    macro_f1_interval: tuple[float, float]
    balanced_accuracy: float
    balanced_accuracy_interval: tuple[float, float]
    labels: dict[str, LabelScore]
    confusion: dict[str, dict[str, int]]  # True label, then given label.
    calibration_error: float | None  # The mean gap between confidence and accuracy, over ten equal bins.
    calibration: list[Bin]
    roc_auc: float | None = None  # Only for two labels.
    roc_auc_interval: tuple[float, float] | None = None


def score(answers: Sequence[Answer], labels: Sequence[str]) -> Scores:
    names = [*map(str, labels), *[NO_ANSWER] * any(answer.given == NO_ANSWER for answer in answers)]
    counts = np.zeros((len(names), len(names)), int)
    for answer in answers:
        counts[names.index(answer.truth), names.index(answer.given)] += 1
    # Resampling the rows is the same as drawing their cells of the confusion matrix.
    drawn = np.random.default_rng(0).multinomial(len(answers), counts.ravel() / len(answers), RESAMPLES)
    samples = drawn.reshape(RESAMPLES, *counts.shape)
    precision, recall, f1 = per_label(counts)
    _, sampled_recall, sampled_f1 = per_label(samples)
    bins = _calibration(answers)
    auc, auc_interval = _auc(answers, labels[1]) if len(labels) == 2 else (None, None)
    return Scores(
        rows=len(answers),
        accuracy=float(counts.trace() / len(answers)),
        macro_f1=float(label_mean(f1, counts)),
        macro_f1_interval=interval(label_mean(sampled_f1, samples)),
        balanced_accuracy=float(label_mean(recall, counts)),
        balanced_accuracy_interval=interval(label_mean(sampled_recall, samples)),
        labels={
            name: LabelScore(float(precision[n]), float(recall[n]), float(f1[n]), int(counts[n].sum()))
            for n, name in enumerate(names[: len(labels)])
        },
        confusion={names[n]: dict(zip(names, counts[n].tolist(), strict=True)) for n in range(len(labels))},
        calibration_error=_calibration_error(bins),
        calibration=bins,
        roc_auc=auc,
        roc_auc_interval=auc_interval,
    )


def per_label(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    right, true, given = counts.diagonal(axis1=-2, axis2=-1), counts.sum(axis=-1), counts.sum(axis=-2)
    return right / np.maximum(given, 1), right / np.maximum(true, 1), 2 * right / np.maximum(true + given, 1)


def label_mean(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return values.mean(axis=-1, where=counts.sum(axis=-1) > 0)


def interval(samples: np.ndarray | list[float]) -> tuple[float, float]:
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def _calibration(answers: Sequence[Answer]) -> list[Bin]:
    groups: list[list[tuple[float, bool]]] = [[] for _ in range(BINS)]
    for answer in answers:
        if answer.confidence is not None:
            group = groups[min(BINS - 1, int(answer.confidence * BINS))]
            group.append((answer.confidence, answer.given == answer.truth))
    means = [(np.mean(group, axis=0), len(group)) for group in groups if group]
    return [Bin(float(confidence), float(accuracy), rows) for (confidence, accuracy), rows in means]


def _calibration_error(bins: list[Bin]) -> float | None:
    gaps = [abs(each.confidence - each.accuracy) for each in bins]
    return float(np.average(gaps, weights=[each.rows for each in bins])) if bins else None


def _auc(answers: Sequence[Answer], positive: str) -> tuple[float | None, tuple[float, float] | None]:
    truth = np.array([answer.truth == positive for answer in answers])
    sureness = np.array([0.5 if answer.confidence is None else answer.confidence for answer in answers])
    chances = np.where([answer.given == positive for answer in answers], sureness, 1 - sureness)
    if truth.all() or not truth.any():
        return None, None
    random = np.random.default_rng(0)
    classes = chances[truth], chances[~truth]
    samples = [_wins(*(random.choice(each, len(each)) for each in classes)) for _ in range(RESAMPLES // 4)]
    return _wins(*classes), interval(samples)


def _wins(positives: np.ndarray, negatives: np.ndarray) -> float:
    """ROC AUC. scikit-learn's checks of its input would take seconds over the resamples."""
    ordered = np.sort(negatives)
    below, up_to = ordered.searchsorted(positives, "left"), ordered.searchsorted(positives, "right")
    return float((below + up_to).mean() / 2 / len(negatives))
