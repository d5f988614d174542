"""The paper's rules of thumb, and random seeds as a floor. All pick among the eligible nodes."""

import numpy as np

from ginsd.containment.contest import Contest, Forecast
from ginsd.containment.evaluation import affordable_worlds

_FORECAST_WORK = 3e8


def highest_degree(contest: Contest, k: int, rng: np.random.Generator) -> list[int]:
    return _best(contest, k, rng, contest.graph.degrees)


def early_infectees(contest: Contest, k: int, rng: np.random.Generator) -> list[int]:
    """Likeliest to hear in the first step after the delay: any earlier, and the seed is wasted."""
    forecast = _forecast(contest, rng)
    return _best(contest, k, rng, forecast.hears_next, forecast.hears_later, contest.graph.degrees)


def largest_infectees(contest: Contest, k: int, rng: np.random.Generator) -> list[int]:
    """Expected to hear after the delay, and then to infect the most, directly or not."""
    forecast = _forecast(contest, rng)
    return _best(contest, k, rng, forecast.infects, forecast.hears_later, contest.graph.degrees)


def random_seeds(contest: Contest, k: int, rng: np.random.Generator) -> list[int]:
    return _best(contest, k, rng)


def _forecast(contest: Contest, rng: np.random.Generator) -> Forecast:
    return contest.forecast(affordable_worlds(contest, [], rng, _FORECAST_WORK))


def _best(contest: Contest, k: int, rng: np.random.Generator, *scores: np.ndarray) -> list[int]:
    """Highest first. Each later score breaks the ties left by those before, and then chance."""
    order = np.lexsort([rng.random(contest.graph.n_nodes), *reversed(scores)])[::-1]
    return order[contest.eligible[order]][:k].tolist()
