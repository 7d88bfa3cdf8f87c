"""Agreement and intervals, from counts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import hypot, sqrt

Z = 1.959964  # Intervals are 95%.


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float
    count: int


def proportion(hits: int, count: int) -> Estimate | None:
    """With Wilson's interval, which holds for small counts too."""
    if not count:
        return None
    share, pull = hits / count, Z * Z / count
    centre = (share + pull / 2) / (1 + pull)
    reach = Z * sqrt(share * (1 - share) / count + pull / (4 * count)) / (1 + pull)
    return Estimate(share, max(0, centre - reach), min(1, centre + reach), count)


def weighted_mean(estimates: Sequence[Estimate], weights: Sequence[float]) -> Estimate:
    """Of independent estimates, with their intervals combined as Newcombe's method combines two."""
    shares = [(weight / sum(weights), estimate) for weight, estimate in zip(weights, estimates, strict=True)]
    value = sum(share * estimate.value for share, estimate in shares)
    below = hypot(*(share * (estimate.value - estimate.low) for share, estimate in shares))
    above = hypot(*(share * (estimate.high - estimate.value) for share, estimate in shares))
    return Estimate(value, value - below, value + above, sum(estimate.count for estimate in estimates))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """First minus second, with Newcombe's interval."""
    gap = first.value - second.value
    below = hypot(first.value - first.low, second.high - second.value)
    above = hypot(first.high - first.value, second.value - second.low)
    return Estimate(gap, gap - below, gap + above, first.count + second.count)


def krippendorff_alpha(units: Iterable[Sequence[str]]) -> float | None:
    """For nominal labels. None if no unit has two, or only one label was ever used."""
    totals: Counter[str] = Counter()
    observed = 0.0
    for labels in units:
        if len(labels) > 1:
            counts = Counter(labels)
            totals.update(counts)
            observed += _unlike_pairs(counts) / (len(labels) - 1)
    expected = _unlike_pairs(totals)
    return 1 - (totals.total() - 1) * observed / expected if expected else None


def _unlike_pairs(counts: Counter[str]) -> int:
    return counts.total() ** 2 - sum(count * count for count in counts.values())
