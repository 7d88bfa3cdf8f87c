"""A version's results, as one person may see them."""

from typing import Any

from annotations import visibility
from factcheck.accounts.models import User
from factcheck.claims.models import Check, ModelVersion

WIDTH, HEIGHT = 300, 120


def contests(user: User, version: ModelVersion) -> list[dict[str, Any]]:
    """A flip gives away a label and two predictions. Those that may be shown stay, each with its `check`."""
    found = version.comparison["contests"] if version.comparison else []
    ids = {flip["id"] for contest in found for flip in contest["flips"]}
    checks = Check.objects.filter(pk__in=ids).select_related("claim")
    shown = {
        seen.check.pk: seen.check
        for seen in visibility.show(user, checks, browsing=True)
        if seen.sees_prediction and seen.sees_answers
    }
    return [
        contest
        | {"flips": [flip | {"check": shown[flip["id"]]} for flip in contest["flips"] if flip["id"] in shown]}
        for contest in found
    ]


def plot(curve: list[list[float]]) -> dict[str, Any] | None:
    """Places for a learning curve's points. Each step doubles the labels, so they are evenly spaced."""
    if len(curve) < 2:
        return None
    scores = [score for _, score in curve]
    low, high = int(min(scores) * 10), min(int(max(scores) * 10) + 1, 10)
    low = min(low, high - 1)

    def height(score: float) -> int:
        return round(HEIGHT * (high - 10 * score) / (high - low))

    return {
        "points": [
            {"labels": labels, "score": score, "x": WIDTH * n // (len(curve) - 1), "y": height(score)}
            for n, (labels, score) in enumerate(curve)
        ],
        "ticks": [{"score": tenth / 10, "y": height(tenth / 10)} for tenth in range(low, high + 1)],
    }
