"""Fits one part of a head to labelled features, without running any network."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from verifier.head import Features, Linear


def blank(features: Sequence[str], classes: int) -> Linear:
    """A part that knows nothing, as the prior for fitting from scratch."""
    return Linear([0.0] * classes, {name: [0.0] * classes for name in features})


def fit(
    prior: Linear,
    rows: Sequence[Features],
    targets: Sequence[int],
    *,
    weights: Sequence[float] | None = None,
    strength: float = 3.0,
) -> Linear:
    """Logistic regression on the prior's features, pulled towards the prior's weights.

    `targets` index the part's classes in `head.CLASSES`. The pull is fixed while the rows' say grows
    with their number, so a few labels move the answer little. Features are scaled to unit spread first.
    """
    values = prior.matrix(rows)
    centre, spread = values.mean(axis=0), np.maximum(values.std(axis=0), 0.05)
    design = np.column_stack([(values - centre) / spread, np.ones(len(rows))])
    start = np.array(list(prior.weights.values()))
    offset = values @ start + prior.bias
    share = (np.ones(len(rows)) if weights is None else np.asarray(weights))[:, None]
    wanted = np.eye(len(prior.bias))[np.asarray(targets)]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change = flat.reshape(design.shape[1], -1)
        logs = log_softmax(offset + design @ change, axis=1)
        gradient = design.T @ (share * (np.exp(logs) - wanted)) + strength * change
        return strength * (flat @ flat) / 2 - (share * wanted * logs).sum(), gradient.ravel()

    best = minimize(loss, np.zeros(design.shape[1] * len(prior.bias)), jac=True, method="L-BFGS-B").x
    change = best.reshape(design.shape[1], -1)
    slopes = change[:-1] / spread[:, None]
    bias = prior.bias + change[-1] - centre @ slopes
    return Linear(
        bias.round(5).tolist(), dict(zip(prior.weights, (start + slopes).round(5).tolist(), strict=True))
    )
