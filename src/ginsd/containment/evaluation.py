"""How many the seeds save, from simulations that had no part in choosing them."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ginsd.containment.contest import Contest, Outcomes, draw_worlds

PILOT_WORLDS, FEWEST_WORLDS, _MOST_WORLDS = 8, 100, 20_000
EVALUATION_WORK = 4e8
_TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - _TAIL)


class Estimate(NamedTuple):
    """Means with their 95% intervals."""

    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray


def estimate(values: np.ndarray) -> Estimate:
    """What is to be expected from the true state, given values by (draw, world, seed set).

    The truth is like one more draw, so the interval is the spread of the draws' own expectations,
    widened by the error that simulating leaves in their mean.
    """
    n_draws, n_worlds, _ = values.shape
    means, noise = values.mean(axis=1), values.var(axis=1, ddof=1) / n_worlds
    mean, error = means.mean(axis=0), _Z * np.sqrt(noise.mean(axis=0) / n_draws)
    below, above = _spread_of_draws(means - mean, noise) if n_draws > 1 else (0, 0)
    return Estimate(mean, mean - np.hypot(below, error), mean + np.hypot(above, error))


def _spread_of_draws(deviations: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """The two tails of the draws' deviations, less the part that is the noise of simulating."""
    n_draws = len(deviations)
    total, mean_noise = deviations.var(axis=0, ddof=1), noise.mean(axis=0)
    # One standard error is left in, since a real spread could hide within it.
    real = np.maximum(total - mean_noise, 0) + mean_noise * np.sqrt(2 / (n_draws - 1))
    kept = np.divide(real, real + noise, out=np.ones_like(noise), where=noise > 0)
    tails = np.quantile(deviations * np.sqrt(kept), [_TAIL, 1 - _TAIL], axis=0, method="weibull")
    # The extremes of a few draws fall short of the tails. Go on from them as a normal law would.
    return tails * max(1, _Z / NormalDist().inv_cdf(n_draws / (n_draws + 1)))


def effective_count(sizes: np.ndarray) -> float:
    """How many equal rumors these are worth (Kish): those that die at once teach little."""
    return float(float(sizes.sum()) ** 2 / max(np.square(sizes, dtype=float).sum(), 1))


def prefixes(seeds: Sequence[int]) -> list[Sequence[int]]:
    return [seeds[: size + 1] for size in range(len(seeds))]


def affordable_worlds(
    contest: Contest,
    seed_sets: Sequence[Sequence[int]],
    rng: np.random.Generator,
    work: float,
    fewest: int = FEWEST_WORLDS,
) -> np.ndarray:
    """As many worlds as `work` pays for. A pilot fixes the number, so stopping biases nothing."""
    before, tried = contest.work, 0
    # A rumor that seldom takes off looks cheap at first, so the pilot goes on until it has cost.
    while contest.work - before < work / 10 and tried < _MOST_WORLDS / 10:
        pilot = draw_worlds(rng, tried or PILOT_WORLDS)
        contest.race(seed_sets, pilot)
        tried += len(pilot)
    count = work * tried / (contest.work - before)
    return draw_worlds(rng, int(np.clip(count, fewest, _MOST_WORLDS)))


def evaluate(
    contest: Contest, seeds: Sequence[int], rng: np.random.Generator, simulations: int | None = None
) -> Outcomes:
    """What the first 1, 2, ... seeds save in new worlds: by default, more if they are cheap.

    The outcomes have a first axis for the draws, which get equally many worlds, and at least two.
    """
    sets, n_draws = prefixes(seeds), contest.start.n_draws
    if simulations is None:
        worlds = affordable_worlds(contest, sets, rng, EVALUATION_WORK)
    else:
        worlds = draw_worlds(rng, simulations)
    used = min(n_draws, len(worlds) // 2)
    draws = (np.arange(used, dtype=np.uint64) * n_draws // used)[:, None]
    keys = worlds[: len(worlds) // used * used].reshape(used, -1) // n_draws * n_draws + draws
    saved, at_risk, reach = contest.race(sets, keys.ravel())
    return Outcomes(
        saved.reshape(*keys.shape, len(sets)),
        at_risk.reshape(keys.shape),
        reach.reshape(keys.shape),
    )
