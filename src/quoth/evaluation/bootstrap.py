"""Bootstrap intervals over questions, for one system and for the difference between two."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 10_000
LEVEL = 0.95


class Interval(NamedTuple):
    """A mean, and the range that holds the true one with probability `LEVEL`."""

    mean: float
    low: float
    high: float


def mean_interval(scores: ArrayLike) -> Interval:
    """The percentile interval of the mean of one score per question. It is the same each time."""
    values, counts = np.unique(np.asarray(scores, dtype=float), return_counts=True)
    total = counts.sum()
    random, shares = np.random.default_rng(0), counts / total
    # A resample is settled by how often it draws each distinct score, and those are few.
    means = [random.multinomial(total, shares) @ values / total for _ in range(RESAMPLES)]
    low, high = np.quantile(means, [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return Interval(float(counts @ values / total), float(low), float(high))


def paired_interval(scores: ArrayLike, baseline: ArrayLike) -> Interval:
    """The interval of how much `scores` beat `baseline` by, both being for the same questions."""
    return mean_interval(np.asarray(scores, dtype=float) - np.asarray(baseline, dtype=float))
