"""The edges that the rumor may have used, as seen from both ends."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ginsd.graph import Graph


class Links(NamedTuple):
    """A strength is 1 or the graph's own probability; it is 0 if the arc cannot have been tried."""

    indptr: np.ndarray
    neighbours: np.ndarray
    opposite: np.ndarray  # the same edge, in the neighbour's row
    inward: np.ndarray
    outward: np.ndarray


def find_links(graph: Graph, earliest: np.ndarray, latest: np.ndarray) -> Links:
    """An arc can have been tried if its tail's `earliest` time is before its head's `latest`."""
    skeleton = graph.undirected
    chances = np.empty(0, np.float32) if graph.probabilities is None else graph.probabilities
    opposite, outward = _match(
        skeleton.indptr, skeleton.indices, graph.indptr, graph.indices, chances, earliest, latest
    )
    return Links(skeleton.indptr, skeleton.indices, opposite, outward[opposite], outward)


@njit(cache=True)
def _match(
    indptr: np.ndarray,
    neighbours: np.ndarray,
    arc_indptr: np.ndarray,
    heads: np.ndarray,
    chances: np.ndarray,
    earliest: np.ndarray,
    latest: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    opposite, outward = np.empty(len(neighbours), np.int32), np.zeros(len(neighbours), np.float32)
    cursor = indptr[:-1].copy()  # rows are sorted, so each is met in order
    for node in range(len(earliest)):
        arc = arc_indptr[node]
        for link in range(indptr[node], indptr[node + 1]):
            other = neighbours[link]
            opposite[link] = cursor[other]
            cursor[other] += 1
            if arc < arc_indptr[node + 1] and heads[arc] == other:
                if earliest[node] < latest[other]:
                    outward[link] = chances[arc] if len(chances) else 1
                arc += 1
    return opposite, outward
