"""Distances in hops: from one node, and the greatest to any infected node."""

import numpy as np
from numba import njit


@njit(cache=True)
def hops_from(indptr: np.ndarray, indices: np.ndarray, root: int) -> np.ndarray:
    """-1 for a node that cannot be reached."""
    hops = np.full(len(indptr) - 1, -1, np.int32)
    _search(indptr, indices, root, hops, np.empty(len(hops), np.uint32))
    return hops


@njit(cache=True)
def eccentricities(
    indptr: np.ndarray, indices: np.ndarray, heard: np.ndarray, probes: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each node, by how much its greatest distance to an infected node exceeds the least in
    its component; and how many there have heard.

    Each probe is the infected node furthest from those before it. So the answer is exact if
    `probes` covers them all, and beyond that rests on the outermost, which decide it.
    """
    n = len(heard)
    furthest, nearest, n_heard = np.zeros(n, np.int32), np.full(n, n), np.zeros(n, np.int64)
    hops, queue = np.full(n, -1, np.int32), np.empty(n, np.uint32)
    for probe in np.flatnonzero(heard):
        if n_heard[probe]:
            continue
        for _ in range(probes):
            members, gap = _search(indptr, indices, int(probe), hops, queue), 0
            for node in members:
                furthest[node] = max(furthest[node], hops[node])
                nearest[node], hops[node] = min(nearest[node], hops[node]), -1
                if heard[node] and nearest[node] > gap:
                    probe, gap = node, nearest[node]
            if not gap:
                break
        furthest[members] -= furthest[members].min()
        n_heard[members] = heard[members].sum()
    return furthest, n_heard


@njit(cache=True)
def _search(
    indptr: np.ndarray, indices: np.ndarray, root: int, hops: np.ndarray, queue: np.ndarray
) -> np.ndarray:
    """Breadth first, filling in `hops` where it is -1. Returns the nodes reached."""
    hops[root], queue[0], size, done = 0, root, 1, 0
    while done < size:
        node = queue[done]
        done += 1
        for other in indices[indptr[node] : indptr[node + 1]]:
            if hops[other] < 0:
                hops[other], queue[size] = hops[node] + 1, other
                size += 1
    return queue[:size]
