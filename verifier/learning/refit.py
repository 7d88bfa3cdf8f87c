"""Fits a whole head to labelled examples, starting from another."""

from collections.abc import Iterator, Sequence

import numpy as np

from verifier.fitting import fit
from verifier.head import Head
from verifier.learning.examples import Example, by_part

# Chosen by cross-validation on the public sets' fitting rows. A weaker pull learns a new kind of claim a
# little faster, but lets twenty labels spoil a head that already suits the desk.
STRENGTH = 15.0
EVENNESS = 0.5  # At 1 every label weighs the same however rare it is, and at 0 every example does.
FEWEST_FOR_A_PART = 10
FOLDS = 5


def refit(
    prior: Head, examples: Sequence[Example], *, strength: float = STRENGTH, evenness: float = EVENNESS
) -> Head:
    """A part with too few examples stays as it was."""
    parts = dict(prior.parts)
    for name, (positions, targets) in by_part(examples).items():
        if len(targets) >= FEWEST_FOR_A_PART:
            weights = np.bincount(targets)[targets] ** -float(evenness)
            rows = [examples[position].features for position in positions]
            parts[name] = fit(parts[name], rows, targets, weights=weights / weights.mean(), strength=strength)
    return Head(prior.profile, parts)


def out_of_fold(prior: Head, examples: Sequence[Example]) -> Iterator[tuple[Head, list[Example]]]:
    """Each fifth of the examples, with a head that was fitted on the other four."""
    for fold in range(FOLDS):
        if held := [example for example in examples if example.fold(FOLDS) == fold]:
            yield refit(prior, [example for example in examples if example.fold(FOLDS) != fold]), held
