"""Scores two models on the same examples. Intervals hold 95% of seeded resamples of the groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array

from verifier.head import Head
from verifier.labels import CaptionLabel, Label, TextRelation
from verifier.learning import FEWEST_TO_COMPARE, FEWEST_TO_TRAIN
from verifier.learning.examples import Answers, Example, answers
from verifier.learning.refit import refit
from verifier.metrics import NO_ANSWER, RESAMPLES, interval, label_mean, per_label

QUESTIONS = ("label", "caption")
_ORDER: list[str] = [*Label, *TextRelation, *CaptionLabel, NO_ANSWER]
_TEXT_RELATION: dict[str, str] = {label: label.text_relation for label in Label}
# A clear win on one question does not excuse a larger fall than this on the other.
TOLERATED_FALL = 0.01


@dataclass(frozen=True, slots=True)
class LabelChange:
    label: str
    rows: int
    before: float
    after: float


@dataclass(frozen=True, slots=True)
class Flip:
    id: int
    truth: str
    before: str
    after: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Contest:
    """Macro-F1 on one question, before and after a change of model."""

    question: str
    rows: int
    before: float
    after: float
    low: float  # Of `after - before`.
    high: float
    beats_chance: bool
    labels: list[LabelChange]
    flips: list[Flip]


def compare(
    examples: Sequence[Example], before: Sequence[Answers], after: Sequence[Answers]
) -> list[Contest]:
    """One contest for each question that some example answers."""
    tables = {question: _columns(question, examples, before, after) for question in QUESTIONS}
    return [_contest(question, asked, *columns) for question, (asked, columns) in tables.items() if asked]


def verdict(contests: Sequence[Contest]) -> str:
    """`better`, `worse`, `unclear` or `too_few`."""
    fair = [contest for contest in contests if contest.rows >= FEWEST_TO_COMPARE]
    if not fair:
        return "too_few"
    if any(contest.high < 0 for contest in fair):
        return "worse"
    # On meaningless labels a model gains macro-F1 just by spreading its answers more evenly.
    wins = any(contest.low > 0 and contest.beats_chance for contest in fair)
    falls = any(contest.after < contest.before - TOLERATED_FALL for contest in fair)
    return "better" if wins and not falls else "unclear"


def macro_f1(question: str, examples: Sequence[Example], given: Sequence[Answers]) -> float:
    _, (truth, said) = _columns(question, examples, given)
    return float(_macro_f1(_cells(truth, said, np.zeros(len(truth), int))[0]))


def learning_curve(
    prior: Head, train: Sequence[Example], held: Sequence[Example], question: str
) -> list[tuple[int, float]]:
    """The score with no labels, and with each halving of the training examples."""
    order = np.random.default_rng(0).permutation(len(train))
    sizes = [size for halvings in range(5, -1, -1) if (size := len(train) >> halvings) >= FEWEST_TO_TRAIN]
    heads = {size: refit(prior, [train[n] for n in order[:size]]) for size in [0, *sizes]}
    return [(size, macro_f1(question, held, answers(head, held))) for size, head in heads.items()]


def _columns(
    question: str, examples: Sequence[Example], *given: Sequence[Answers]
) -> tuple[list[Example], list[list[str]]]:
    """The examples that answer the question, their truths, and what each model said."""
    truths = {n: truth for n, example in enumerate(examples) if (truth := example.truths.get(question))}
    columns = [list(truths.values()), *([said[n].get(question, NO_ANSWER) for n in truths] for said in given)]
    if any(truth in _TEXT_RELATION.values() for truth in columns[0]):
        columns = [_text_only(column) for column in columns]
    return [examples[n] for n in truths], columns


def _text_only(labels: Sequence[str]) -> list[str]:
    return [_TEXT_RELATION.get(label, label) for label in labels]


def _contest(
    question: str, examples: list[Example], truth: list[str], before: list[str], after: list[str]
) -> Contest:
    names, groups = np.unique([example.group for example in examples], return_inverse=True)
    draws = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), RESAMPLES)
    old, new = (
        _cells(truth, said, groups, np.vstack([np.ones(len(names)), draws])) for said in (before, after)
    )
    low, high = interval(_macro_f1(new[1:]) - _macro_f1(old[1:]))
    # Whether there are two pictures gives away part of a five-way label, so chance is judged on the text.
    text = _cells(_text_only(truth), _text_only(after), groups, draws)
    worst_recall, _ = interval(label_mean(per_label(text)[1], text))
    rows, old_f1, new_f1 = new[0].sum(axis=1), per_label(old[0])[2], per_label(new[0])[2]
    return Contest(
        question=question,
        rows=len(truth),
        before=float(_macro_f1(old[0])),
        after=float(_macro_f1(new[0])),
        low=low,
        high=high,
        beats_chance=worst_recall > 1 / len(set(_text_only(truth))),
        labels=[
            LabelChange(str(_ORDER[n]), int(rows[n]), float(old_f1[n]), float(new_f1[n]))
            for n in np.flatnonzero(rows)
        ],
        flips=[
            Flip(example.id, *map(str, row))
            for example, *row in zip(examples, truth, before, after, strict=True)
            if row[1] != row[2]
        ],
    )


def _cells(
    truth: list[str], said: list[str], groups: np.ndarray, draws: np.ndarray | None = None
) -> np.ndarray:
    """A confusion matrix for each row of `draws`, which says how many times each group counts."""
    size = len(_ORDER)
    cells = [_ORDER.index(row) * size + _ORDER.index(column) for row, column in zip(truth, said, strict=True)]
    by_group = coo_array((np.ones(len(cells)), (groups, cells)), shape=(groups.max() + 1, size**2)).tocsr()
    return (by_group.toarray() if draws is None else draws @ by_group).reshape(-1, size, size)


def _macro_f1(counts: np.ndarray) -> np.ndarray:
    return label_mean(per_label(counts)[2], counts)
