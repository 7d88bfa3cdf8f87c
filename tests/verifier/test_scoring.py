"""Metrics, and fitting and storing a head."""

import json
import random

import numpy as np
import pytest
from sklearn import metrics

from verifier.fitting import blank, fit
from verifier.head import Head
from verifier.metrics import Answer, score
from verifier.types import ModelsUnavailable


@pytest.mark.parametrize("seed", range(3))
def test_scores_agree_with_scikit_learn(seed):
    choose = random.Random(seed).choice
    truth = [choose("abc") for _ in range(90)]
    given = [choose([label, choose("abc")]) for label in truth]

    scores = score([Answer(*pair, 0.9) for pair in zip(truth, given, strict=True)], "abc")

    assert scores.macro_f1 == pytest.approx(metrics.f1_score(truth, given, average="macro"))
    assert scores.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(truth, given))
    assert scores.calibration_error == pytest.approx(0.9 - metrics.accuracy_score(truth, given))
    assert [list(row.values()) for row in scores.confusion.values()] == metrics.confusion_matrix(
        truth, given
    ).tolist()
    low, high = scores.macro_f1_interval
    assert low < scores.macro_f1 < high < low + 0.25


def test_a_row_with_no_answer_counts_as_wrong():
    scores = score([Answer("a", "a", 0.9), Answer("a"), Answer("b", "b", 0.6), Answer("b", "a", 0.7)], "ab")

    assert (scores.accuracy, scores.roc_auc) == (0.5, 0.75)
    assert scores.confusion["a"] == {"a": 1, "b": 0, "no answer": 1}


def test_many_labels_move_a_prior_and_few_barely_do():
    values = np.random.default_rng(0).normal(size=2000)
    rows, truth = [{"x": value} for value in values], (values > 0).astype(int)
    prior = fit(blank(["x"], 2), rows, truth)

    def agreement(part):
        return (part.probabilities(rows).argmax(axis=1) == truth).mean()

    assert agreement(prior) > 0.98
    assert agreement(fit(prior, rows[:10], 1 - truth[:10])) > 0.8
    assert agreement(fit(prior, rows, 1 - truth)) < 0.1


@pytest.mark.parametrize("profile", ["standard", "accurate"])
def test_a_saved_head_loads_unchanged(profile, tmp_path):
    Head.shipped(profile).save(tmp_path)

    assert Head.load(tmp_path) == Head.shipped(profile)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.pop("parts"),
        lambda data: data.update(profile="fastest"),
        lambda data: data["parts"]["image"].update(bias=[0]),
        lambda data: data["parts"]["text"].update(bias=[0, 0, float("nan")]),
        lambda data: data["parts"]["text"].update(bias=["0", "0", "0"]),
        lambda data: data["parts"]["caption"].update(weights=[1, 2]),
    ],
)
def test_a_damaged_head_is_refused(damage, tmp_path):
    Head.shipped("standard").save(tmp_path)
    data = json.loads((tmp_path / "head.json").read_text())
    damage(data)
    (tmp_path / "head.json").write_text(json.dumps(data))

    with pytest.raises(ModelsUnavailable, match="is not a model"):
        Head.load(tmp_path)
