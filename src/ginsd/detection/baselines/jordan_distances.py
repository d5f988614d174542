"""Each node's greatest distance to the infected nodes of its component."""

import numpy as np
from numba import njit


@njit(cache=True)
def eccentricities(
    indptr: np.ndarray, indices: np.ndarray, heard: np.ndarray, probes: int
) -> tuple[np.ndarray, np.ndarray]:
    """By how much that exceeds the component's least, and how many there have heard.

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
            hops[probe], queue[0], size, done = 0, probe, 1, 0
            while done < size:
                node = queue[done]
                done += 1
                for other in indices[indptr[node] : indptr[node + 1]]:
                    if hops[other] < 0:
                        hops[other], queue[size] = hops[node] + 1, other
                        size += 1
            gap = 0
            for node in queue[:size]:
                furthest[node] = max(furthest[node], hops[node])
                nearest[node], hops[node] = min(nearest[node], hops[node]), -1
                if heard[node] and nearest[node] > gap:
                    probe, gap = node, nearest[node]
            if not gap:
                break
        members = queue[:size]
        furthest[members] -= furthest[members].min()
        n_heard[members] = heard[members].sum()
    return furthest, n_heard
