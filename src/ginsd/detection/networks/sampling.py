"""Samples of a graph that is too large for one training step."""

import numpy as np
from numba import njit

from ginsd.detection.networks.views import NODE_COST, View, partial_view
from ginsd.graph import Graph


def sampled_view(graph: Graph, budget: int, rng: np.random.Generator) -> View:
    """Random core nodes and all their neighbours, with all edges among them, within `budget`.

    The core is a fair sample, and what its nodes see around them is as in the whole graph.
    """
    kept, core = _grow(
        graph.indptr, graph.indices, rng.permutation(graph.n_nodes), budget, NODE_COST
    )
    return partial_view(graph, kept, core)


@njit(cache=True)
def _grow(
    indptr: np.ndarray, indices: np.ndarray, order: np.ndarray, budget: int, node_cost: int
) -> tuple[np.ndarray, np.ndarray]:
    kept, core = np.zeros(len(order), np.bool_), np.zeros(len(order), np.bool_)
    spent, started = 0, False
    for centre in order:
        for node in np.append(centre, indices[indptr[centre] : indptr[centre + 1]]):
            if not kept[node]:
                spent += node_cost + 2 * kept[indices[indptr[node] : indptr[node + 1]]].sum()
                if spent > budget and (started or kept[centre]):
                    core[centre] = not started  # a hub beyond the budget counts only if alone
                    return kept, core
                kept[node] = True
        core[centre] = started = True
    return kept, core
