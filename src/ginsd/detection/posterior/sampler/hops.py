"""Distances in hops, from which a chain guesses the times that are not on record."""

import numpy as np
from numba import njit


@njit(cache=True)
def hops_from(indptr: np.ndarray, neighbours: np.ndarray, root: int) -> np.ndarray:
    """-1 for a node that cannot be reached."""
    hops, queue = np.full(len(indptr) - 1, -1, np.int32), np.empty(len(indptr), np.int32)
    hops[root], queue[0], size, done = 0, root, 1, 0
    while done < size:
        node = queue[done]
        done += 1
        for other in neighbours[indptr[node] : indptr[node + 1]]:
            if hops[other] < 0:
                hops[other], queue[size] = hops[node] + 1, other
                size += 1
    return hops
