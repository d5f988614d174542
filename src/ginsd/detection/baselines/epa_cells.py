"""EPA's cells: K-means by hops, on the infected subgraph."""

import numpy as np
from numba import njit
from scipy.sparse.csgraph import connected_components

from ginsd.graph import Graph


def find_centres(
    graph: Graph, k: int, prominence: np.ndarray, rounds: int, contenders: int
) -> tuple[np.ndarray, np.ndarray]:
    """The cells' centres, and each node's score relative to the best of its cell."""
    contender_order = np.argsort(-prominence, kind="stable")
    centres = _first_centres(graph, k)
    for _ in range(rounds):
        cell = _nearest_centre(graph.indptr, graph.indices, centres)
        members = contender_order[np.argsort(cell[contender_order], kind="stable")]
        bounds = np.searchsorted(cell[members], np.arange(len(centres) + 1))
        cells = _within_cells(graph, cell)
        moved, relative = _score_cells(*cells, members, bounds, prominence, contenders)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return centres, relative


def _first_centres(graph: Graph, k: int) -> np.ndarray:
    """One node of each component, which must have a source, then others until there are k."""
    order = np.random.default_rng(0).permutation(graph.n_nodes)
    _, component = connected_components(graph.adjacency, connection="strong")
    leaders = np.unique(component[order], return_index=True)[1]
    return np.append(order[leaders], np.delete(order, leaders)[: max(0, k - len(leaders))])


def _within_cells(graph: Graph, cell: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    inside = np.flatnonzero(cell[graph.tails] == cell[graph.indices])
    return np.searchsorted(inside, graph.indptr), graph.indices[inside]


@njit(cache=True)
def _nearest_centre(indptr: np.ndarray, indices: np.ndarray, centres: np.ndarray) -> np.ndarray:
    cell = np.full(len(indptr) - 1, -1)
    cell[centres] = np.arange(len(centres))
    queue, size = np.empty(len(cell), np.int64), len(centres)
    queue[:size] = centres
    for position in range(len(cell)):  # every component has a centre, so all are reached
        node = queue[position]
        for neighbour in indices[indptr[node] : indptr[node + 1]]:
            if cell[neighbour] < 0:
                cell[neighbour], queue[size] = cell[node], neighbour
                size += 1
    return cell


@njit(cache=True)
def _score_cells(
    indptr: np.ndarray,
    indices: np.ndarray,
    members: np.ndarray,
    bounds: np.ndarray,
    prominence: np.ndarray,
    contenders: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's best node by age / eccentricity, and all scores relative to their cell's best."""
    n = len(members)
    centres, relative = np.empty(len(bounds) - 1, np.int64), np.zeros(n)
    level, queue = np.full(n, -1), np.empty(n, np.int64)
    for cell in range(len(centres)):
        size = bounds[cell + 1] - bounds[cell]
        scored = members[bounds[cell] : bounds[cell] + min(size, contenders)]
        by_level, eccentricity = np.zeros((len(scored), size)), np.zeros(len(scored), np.int64)
        for row, root in enumerate(scored):
            queue[0], level[root], reached = root, 0, 1
            for position in range(size):
                node = queue[position]
                by_level[row, level[node]] += prominence[node]
                for neighbour in indices[indptr[node] : indptr[node + 1]]:
                    if level[neighbour] < 0:
                        level[neighbour], queue[reached] = level[node] + 1, neighbour
                        reached += 1
            eccentricity[row] = max(1, level[queue[size - 1]])
            level[queue[:size]] = -1
        scores = by_level[:, : eccentricity.min()].sum(1) / eccentricity
        centres[cell] = scored[scores.argmax()]
        relative[scored] = scores / max(scores.max(), 1e-12)
    return centres, relative
