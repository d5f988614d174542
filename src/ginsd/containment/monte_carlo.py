"""The paper's greedy: each candidate's gain is simulated, in the same worlds for all."""

import numpy as np

from ginsd.containment.contest import Contest
from ginsd.containment.evaluation import affordable_worlds
from ginsd.containment.kernels import LANES
from ginsd.containment.reverse_greedy import Limits, greedy_cover, growing_pool

_SHORTLIST_WORK, _SHORTLIST_ENTRIES = 2e8, 8e6


def monte_carlo_greedy(
    contest: Contest, k: int, worlds: np.ndarray, candidates: np.ndarray | None = None
) -> list[int]:
    """Up to k seeds from `candidates` (default: every node), with lazy evaluation.

    A gain from an earlier round is taken as a bound on the present one, and the 64 highest are
    simulated again together until the highest of all is fresh.
    """
    nodes = np.arange(contest.graph.n_nodes) if candidates is None else np.unique(candidates)
    nodes = nodes[contest.eligible[nodes]]
    gains = np.full(len(nodes), np.inf)
    fresh = np.zeros(len(nodes), bool)
    seeds: list[int] = []
    saved = 0.0
    while len(seeds) < k and len(nodes):
        best = np.lexsort((fresh, gains))[-1]
        # Without submodularity a gain can grow, so no stale one may end the search.
        if not fresh[best] or (gains[best] <= 0 and not fresh.all()):
            stale = np.flatnonzero(~fresh)
            batch = stale[np.argsort(-gains[stale], kind="stable")[:LANES]]
            outcomes = contest.race([[*seeds, node] for node in nodes[batch].tolist()], worlds)
            gains[batch], fresh[batch] = outcomes.saved.sum(axis=0) - saved, True
        elif gains[best] > 0:
            seeds.append(int(nodes[best]))
            saved += gains[best]
            nodes, gains = np.delete(nodes, best), np.delete(gains, best)
            fresh = np.zeros(len(nodes), bool)
        else:
            break
    return seeds


def shortlist(contest: Contest, size: int, rng: np.random.Generator) -> np.ndarray:
    """The nodes worth simulating, taken in turn from the top of several rankings.

    Reverse samples find those whose truth arrives in time; the forecast, those who block the way.
    """
    n = contest.graph.n_nodes
    if n <= size:
        return np.arange(n)
    worlds = affordable_worlds(contest, [], rng, _SHORTLIST_WORK)
    *_, pool = growing_pool(
        contest, [], rng, Limits(2 * _SHORTLIST_WORK, _SHORTLIST_ENTRIES, len(worlds))
    )
    alone = np.zeros(n)
    for samples in pool:
        samples.add_gains(alone, ~samples.no_targets())
    together = np.zeros(n)
    cover = greedy_cover(pool, contest.eligible, size // 2).seeds
    together[cover] = np.arange(len(cover), 0, -1)
    forecast = contest.forecast(worlds)
    place = np.full(n, np.inf)
    for ranking in (together, alone, forecast.infects, forecast.hears_next):
        score = ranking * contest.eligible
        top = np.argsort(-score, kind="stable")[: min(size, np.count_nonzero(score))]
        place[top] = np.minimum(place[top], np.arange(len(top)))
    return np.argsort(place, kind="stable")[: min(size, int(np.isfinite(place).sum()))]
