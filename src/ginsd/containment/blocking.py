"""Greedy for seeds that tell nobody, as in blocking accounts or vaccinating.

One tree of dominators gives every node's exact gain in a world, so no candidate is simulated.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from ginsd.containment.contest import Contest, draw_worlds
from ginsd.containment.dominators import LiveGraphs, count_dominated
from ginsd.containment.evaluation import FEWEST_WORLDS, PILOT_WORLDS, effective_count

# The worlds hold many sizeable rumors if those are cheap, and else at least a few, unless a limit
# comes first. Visits are to nodes and arcs, in all k rounds. All scale with effort.
_MANY_RUMORS, _CHEAP_VISITS, _FEW_RUMORS = 1000, 1e8, 500
_MAX_VISITS, _MAX_ENTRIES, _MAX_WORLDS = 1.5e9, 3e7, 2**16
_VISIT_WORK = 4


def blocking_greedy(
    contest: Contest, k: int, rng: np.random.Generator, effort: float = 1.0
) -> list[int]:
    """Up to k seeds, best first: fewer if nobody is left to save in the worlds drawn."""
    return greedy_on_live_graphs(contest, k, _pool(contest, k, rng, effort))


def greedy_on_live_graphs(contest: Contest, k: int, pool: list[LiveGraphs]) -> list[int]:
    # Both have a last place for the roots.
    gains = np.where(np.append(contest.eligible, False), 0, -np.inf)
    blocked = np.zeros(len(gains), bool)
    counts = [np.zeros(len(graphs.nodes), np.int32) for graphs in pool]
    seeds: list[int] = []
    with ThreadPoolExecutor(contest.workers.threads) as threads:
        while len(seeds) < k:
            recount = partial(_recount, blocked, seeds[-1] if seeds else None)
            for nodes, changes, visits in threads.map(recount, pool, counts):
                np.add.at(gains, nodes, changes)
                contest.workers.count(_VISIT_WORK * visits)
            if gains.max() <= 0:
                break
            seeds.append(int(gains.argmax()))
            blocked[seeds[-1]] = True
    return seeds


def _recount(
    blocked: np.ndarray, seed: int | None, graphs: LiveGraphs, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int]:
    """The worlds in which the rumor came to the new seed. Returns the changes, and the visits."""
    worlds = np.arange(len(graphs.roots) - 1)
    if seed is not None:
        rows = np.flatnonzero(graphs.nodes == seed)
        worlds = np.searchsorted(graphs.roots, rows[counts[rows] > 0]) - 1
    before = counts.copy()
    count_dominated(graphs, worlds, blocked, counts)
    changed = np.flatnonzero(counts != before)
    visits = np.diff(graphs.roots + graphs.indptr[graphs.roots])[worlds].sum()
    return graphs.nodes[changed], (counts[changed] - before[changed]).astype(float), int(visits)


def _pool(contest: Contest, k: int, rng: np.random.Generator, effort: float) -> list[LiveGraphs]:
    pool: list[LiveGraphs] = []
    count = PILOT_WORLDS
    while count > 0:
        pool += contest.live_graphs(draw_worlds(rng, count))
        sizes = np.concatenate([np.diff(graphs.roots) - 1 for graphs in pool])
        rumors = effective_count(sizes)
        entries = sum(len(graphs.nodes) + len(graphs.heads) for graphs in pool)
        fullness = max(
            rumors / _MANY_RUMORS,
            min(rumors / _FEW_RUMORS, k * entries / _CHEAP_VISITS),
            k * entries / _MAX_VISITS,
            entries / _MAX_ENTRIES,
            len(sizes) / _MAX_WORLDS,
        )
        wanted = max(math.floor(effort * len(sizes) / fullness), FEWEST_WORLDS // 4)
        count = min(len(sizes), wanted - len(sizes))
    return pool
