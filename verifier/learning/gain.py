"""Which unlabelled checks would teach the head most.

A label narrows what the head's weights could be. A check's gain is how much that would steady the
answers to all the waiting checks. Each pick is then counted as if labelled, so the next one differs.
"""

from collections.abc import Sequence

import numpy as np

from verifier.head import Features, Head, Linear, compares_texts, text_part
from verifier.learning.examples import Example, by_part
from verifier.learning.refit import STRENGTH


def most_useful(
    head: Head, labelled: Sequence[Example], waiting: Sequence[Features], count: int
) -> list[int]:
    """Positions in `waiting`, best first."""
    taught = by_part(labelled)
    parts = []
    for name, part in head.parts.items():
        if positions := [n for n, features in enumerate(waiting) if _reads(name, features)]:
            known = [labelled[n].features for n in taught.get(name, ([], []))[0]]
            parts.append(_Doubt(part, known, waiting, positions))
    picked: list[int] = []
    for _ in range(min(count, len(waiting))):
        gains = np.zeros(len(waiting))
        for doubt in parts:
            gains[doubt.positions] += doubt.gains()
        gains[picked] = -1
        picked.append(int(gains.argmax()))
        for doubt in parts:
            doubt.assume_labelled(picked[-1])
    return picked


def _reads(part: str, features: Features) -> bool:
    if part.endswith("text"):
        return compares_texts(features) and text_part(features) == part and not features.get("fact_check")
    return ("picture_similarity" if part == "image" else "caption_fit") in features


class _Doubt:
    """A Gaussian over one part's weights, with each waiting check as a few directions in that space."""

    def __init__(
        self, part: Linear, known: Sequence[Features], waiting: Sequence[Features], positions: list[int]
    ) -> None:
        self.positions = np.array(positions)
        directions = _directions(part, [*(waiting[n] for n in positions), *known])
        pool, seen = (
            rows.reshape(-1, directions.shape[-1]) for rows in np.split(directions, [len(positions)])
        )
        identity = np.eye(pool.shape[1])
        covariance = np.linalg.inv(STRENGTH * identity + seen.T @ seen)
        # In these coordinates, a change's squared length is its effect on all the waiting checks.
        scale = np.linalg.cholesky(pool.T @ pool + 1e-3 * identity)
        self.directions = pool @ np.linalg.inv(scale).T
        self.moves = pool @ covariance @ scale
        self.each = directions.shape[1]

    def gains(self) -> np.ndarray:
        def totals(other: np.ndarray) -> np.ndarray:
            return np.einsum("ij,ij->i", self.moves, other).reshape(-1, self.each).sum(axis=1)

        return totals(self.moves) / (1 + totals(self.directions))

    def assume_labelled(self, position: int) -> None:
        for n in np.flatnonzero(self.positions == position):
            rows = slice(n * self.each, (n + 1) * self.each)
            moves, directions = self.moves[rows], self.directions[rows]
            step = np.linalg.solve(np.eye(self.each) + directions @ moves.T, moves)
            self.moves = self.moves - (self.moves @ directions.T) @ step


def _directions(part: Linear, rows: Sequence[Features]) -> np.ndarray:
    """For each row and class, the loss's gradient were that the label, times the root of its chance."""
    values, chances = part.matrix(rows), part.probabilities(rows)
    scaled = (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 0.05)
    design = np.column_stack([scaled, np.ones(len(rows))])
    errors = np.sqrt(chances)[:, :, None] * (np.eye(chances.shape[1]) - chances[:, None, :])
    return np.einsum("nck,nd->nckd", errors, design).reshape(*chances.shape, -1)
