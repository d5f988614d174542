"""95% intervals for a mean over test snapshots and training repeats."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, stdtrit

BOOTSTRAP_FROM = 20  # snapshots; with fewer, a bootstrap interval is too narrow
RESAMPLES = 2000
_NORMAL_FROM = 5000  # snapshots; with so many the two agree, and a bootstrap is costly


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def verdict(self, above: float = 0) -> str:
        """On the claim that the true value is at least `above`."""
        return "holds" if self.low >= above else "fails" if self.high < above else "undecided"

    def __str__(self) -> str:
        return f"{self.mean:+.3f} [{self.low:+.3f}, {self.high:+.3f}]"


def estimate(values: np.ndarray) -> Estimate:
    """`values` has a row for each repeat and a column for each snapshot.

    The snapshots' part is an expanded percentile bootstrap, or Student's t for few snapshots. The
    repeats' part is Student's t. The two add in quadrature. Snapshots with NaN are left out.
    """
    values = values[:, ~np.isnan(values).any(0)]
    if not values.size:
        return Estimate(np.nan, np.nan, np.nan)
    by_snapshot, mean = values.mean(0), float(values.mean())
    n = len(by_snapshot)
    if BOOTSTRAP_FROM <= n < _NORMAL_FROM:
        tail = ndtr(np.sqrt(n / (n - 1)) * stdtrit(n - 1, 0.025))
        low, high = np.quantile(_resampling_weights(n) @ by_snapshot, [tail, 1 - tail])
        below, above = mean - low, high - mean
    else:
        below = above = _t_margin(by_snapshot)
    repeats = _t_margin(values.mean(1)) if len(values) > 1 else 0.0
    return Estimate(mean, mean - np.hypot(below, repeats), mean + np.hypot(above, repeats))


@lru_cache(maxsize=4)
def _resampling_weights(n: int) -> np.ndarray:
    draws = np.random.default_rng(0).integers(n, size=(RESAMPLES, n))
    cells = (draws + n * np.arange(RESAMPLES)[:, None]).ravel()
    return np.bincount(cells, minlength=draws.size).reshape(draws.shape) / n


def worst_verdict(verdicts: Iterable[str]) -> str:
    return min(verdicts, key=["fails", "undecided", "holds"].index)


def pool(estimates: Sequence[Estimate]) -> Estimate:
    """The plain mean of independent estimates, such as one for each dataset."""
    means, lows, highs = np.array(estimates).T
    below, above = (np.linalg.norm(ends - means) / len(means) for ends in (lows, highs))
    return Estimate(means.mean(), means.mean() - below, means.mean() + above)


def _t_margin(values: np.ndarray) -> float:
    if len(values) < 2:
        return np.inf
    return float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values)))
