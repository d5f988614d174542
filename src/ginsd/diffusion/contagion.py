"""Spread in which each infected node tries its neighbours independently, step by step."""

import numpy as np
from numba import njit

from ginsd.observation import NO_PARENT

MAX_STEPS = 10_000  # SI never dies out by itself

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@njit(inline="always")
def _uniform(counter: np.uint64) -> np.float32:
    """SplitMix64's output function: no draw waits for the one before it."""
    bits = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.float32(np.int32(bits >> np.uint64(40))) * np.float32(2.0**-24)


@njit(cache=True)
def try_neighbours(
    indptr: np.ndarray,
    indices: np.ndarray,
    chances: np.ndarray,
    per_arc: bool,
    sources: np.ndarray,
    stop_at: int,
    counter: np.uint64,
    retry: bool,
) -> tuple[np.ndarray, np.ndarray, int]:
    """Times, parents and the last step. A node tries for one step, or with `retry` for ever."""
    # Whether an arc is open, and whether a try succeeds, are unpredictable. So each is a pass that
    # writes every item and keeps it by counting, without a branch. Unsigned indices skip Numba's
    # check for negative ones.
    n = len(indptr) - 1
    times, parents = np.full(n, np.inf, np.float32), np.full(n, NO_PARENT, np.int32)
    waiting, best_draw = np.ones(n, np.uint8), np.full(n, np.inf, np.float32)
    arcs, tellers = np.empty(len(indices) + 1, np.uint32), np.empty(len(indices) + 1, np.uint32)
    queue, size = np.empty(n + 1, np.uint32), 0
    for source in sources:
        queue[size] = source
        size += int(waiting[source])
        times[source], waiting[source] = 0, 0
    first, end = 0, 0
    for step in range(1, MAX_STEPS + 1):
        if size >= stop_at:
            break
        n_open = np.uint64(0)
        for teller in queue[first:size]:
            for arc in range(np.uint64(indptr[teller]), np.uint64(indptr[teller + 1])):
                arcs[n_open], tellers[n_open] = arc, teller
                n_open += waiting[np.uint32(indices[arc])]
        n_hits, possible = np.uint64(0), False
        for i in range(n_open):
            counter += _GOLDEN
            chance = chances[arcs[i] if per_arc else tellers[i]]
            possible |= chance > 0
            arcs[n_hits], tellers[n_hits] = arcs[i], tellers[i]
            n_hits += np.uint64(_uniform(counter) < chance)
        if n_hits:
            end = step
        elif not (retry and possible):
            break
        first = 0 if retry else size
        for i in range(n_hits):
            node = np.uint32(indices[arcs[i]])
            queue[np.uint64(size)] = node
            size += waiting[node]
            times[node], waiting[node] = step, 0
            counter += _GOLDEN
            draw = _uniform(counter)
            parents[node] = tellers[i] if draw < best_draw[node] else parents[node]
            best_draw[node] = min(draw, best_draw[node])
    return times, parents, end
