"""Where an edge is likeliest to be missing: between two nodes that share neighbours.

A pair's closeness is the sum of 1 / degree over the neighbours that it shares, and at most 1: the
resource allocation index (Zhou, Lü and Zhang, 2009).
"""

import numpy as np

from ginsd.graph import Graph
from ginsd.observation import Observation

# These three bound the cost.
_LEAST_CLOSENESS = 0.2
_HUB = 50  # to share a neighbour of a higher degree says next to nothing
_MOST_ARCS = 100_000  # around the rumor


def around_the_rumor(observation: Observation) -> np.ndarray:
    """A mask: those who have heard, and the unknown nodes within two hops. Empty if too many."""
    graph, near = observation.graph.undirected, observation.heard
    for _ in range(2):
        near[graph.indices[near[graph.tails]]] = True
        near &= observation.candidates
    return near & (graph.degrees[near].sum() <= _MOST_ARCS)


def close_pairs(graph: Graph, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair with no edge and an end in the mask, both ways round; and its closeness."""
    graph, n = graph.undirected, graph.n_nodes
    arcs = np.flatnonzero(ends[graph.tails])
    tails, shared = graph.tails[arcs].astype(np.int64), graph.indices[arcs]
    edges, degrees = tails * n + shared, graph.degrees[shared]
    counts = np.where(degrees <= _HUB, degrees, 0)
    onward = np.repeat(graph.indptr[shared] - np.cumsum(counts) + counts, counts)
    paths = np.repeat(tails, counts) * n + graph.indices[onward + np.arange(counts.sum())]
    pairs, which = np.unique(paths, return_inverse=True)
    closeness = np.bincount(which, 1 / np.repeat(degrees, counts)).round(9)
    kept = (closeness >= _LEAST_CLOSENESS) & (pairs // n != pairs % n) & ~np.isin(pairs, edges)
    one, other, closeness = pairs[kept] // n, pairs[kept] % n, np.minimum(closeness[kept], 1)
    return np.append(one, other), np.append(other, one), np.tile(closeness, 2)
