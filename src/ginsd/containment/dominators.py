"""Whom a node saves by blocking alone: those whom the rumor can reach only through it."""

from typing import NamedTuple

import numpy as np
from numba import njit


class LiveGraphs(NamedTuple):
    """For each of several worlds, the nodes at risk and the live arcs among them.

    World w has the rows `roots[w]:roots[w + 1]`. The first stands for all who have heard. Row r is
    `nodes[r]`, and its arcs lead to `heads[indptr[r]:indptr[r + 1]]`, counted from that first row.
    """

    roots: np.ndarray
    nodes: np.ndarray  # at a root, the number of nodes in the graph
    indptr: np.ndarray
    heads: np.ndarray


@njit(cache=True, nogil=True)
def count_dominated(
    graphs: LiveGraphs, worlds: np.ndarray, blocked: np.ndarray, counts: np.ndarray
) -> None:
    """In these worlds, set each row's count to how many it would save beyond the `blocked`.

    That is the size of its subtree among the dominators. They are found by the iterative method
    (Cooper, Harvey and Kennedy), started from a breadth-first tree.
    """
    most = 1
    for world in worlds:
        most = max(most, graphs.roots[world + 1] - graphs.roots[world])
    # Nodes go by their rank in the search, in which a dominator always comes first.
    rank, order = np.empty(most, np.int32), np.empty(most, np.int32)
    dominator, below = np.empty(most, np.int32), np.empty(most, np.int32)
    arcs = np.empty((len(graphs.heads), 2), np.int32)
    for world in worlds:
        root, after = graphs.roots[world], graphs.roots[world + 1]
        for row in range(root, after):
            rank[row - root], counts[row] = -1, 0
        rank[0] = order[0] = dominator[0] = below[0] = 0
        tail, size, n_arcs = 0, 1, 0
        while tail < size:
            row = root + order[tail]
            for arc in range(graphs.indptr[row], graphs.indptr[row + 1]):
                head = graphs.heads[arc]
                if rank[head] < 0 and not blocked[graphs.nodes[root + head]]:
                    rank[head], order[size], dominator[size], below[size] = size, head, tail, 1
                    size += 1
                arcs[n_arcs, 0], arcs[n_arcs, 1] = tail, rank[head]
                n_arcs += rank[head] >= 0
            tail += 1
        _lift(dominator, arcs[:n_arcs])
        for node in range(size - 1, 0, -1):
            counts[root + order[node]] = below[node]
            below[dominator[node]] += below[node]


@njit(cache=True)
def _lift(dominator: np.ndarray, arcs: np.ndarray) -> None:
    """Move each head up the tree until it hangs from an ancestor of all its tails."""
    moved = True
    while moved:
        moved, kept = False, 0
        for i in range(len(arcs)):
            tail, head = arcs[i, 0], arcs[i, 1]
            ours, theirs = dominator[head], tail
            while ours and ours != theirs:
                if ours > theirs:
                    ours = dominator[ours]
                else:
                    theirs = dominator[theirs]
            moved |= ours != dominator[head]
            dominator[head], arcs[kept, 0], arcs[kept, 1] = ours, tail, head
            kept += ours != 0  # a node that hangs from the root can move no further
        arcs = arcs[:kept]
