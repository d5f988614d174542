"""The network: nodes 0..n-1 and their arcs, in compressed sparse rows."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    import networkx as nx
    from scipy.sparse import csr_matrix


@dataclass(frozen=True, eq=False)
class Graph:
    """Node i can tell `indices[indptr[i]:indptr[i + 1]]`, which is sorted and never holds i.

    An undirected graph stores each edge as two arcs.
    """

    indptr: np.ndarray  # int64
    indices: np.ndarray  # int32
    directed: bool = False
    names: np.ndarray | None = None  # objects: the user's name of each node
    probabilities: np.ndarray | None = None  # float32, one for each arc

    @classmethod
    def from_edges(
        cls,
        tails: ArrayLike,
        heads: ArrayLike,
        n_nodes: int,
        *,
        directed: bool = False,
        names: np.ndarray | None = None,
        probabilities: ArrayLike | None = None,
    ) -> Graph:
        """Self-loops are dropped; a repeated edge counts once, with its largest probability."""
        tail, head = np.asarray(tails, np.int64), np.asarray(heads, np.int64)
        proper = tail != head
        tail, head = tail[proper], head[proper]
        keys = tail * n_nodes + head
        if not directed:
            keys = np.concatenate([keys, head * n_nodes + tail])
        chances = None
        if probabilities is None:
            keys.sort()
        else:
            chances = np.resize(np.asarray(probabilities, np.float32)[proper], len(keys))
            order = np.argsort(keys)
            keys, chances = keys[order], chances[order]
        first = np.diff(keys, prepend=-1) != 0
        keys = keys[first]
        if chances is not None:
            chances = np.maximum.reduceat(chances, np.flatnonzero(first))
        return cls(
            indptr=np.searchsorted(keys, np.arange(n_nodes + 1) * n_nodes),
            indices=(keys % max(n_nodes, 1)).astype(np.int32),
            directed=directed,
            names=names,
            probabilities=chances,
        )

    @classmethod
    def from_networkx(cls, network: nx.Graph) -> Graph:
        """The edges and node names; attributes are left out."""
        number = {node: i for i, node in enumerate(network)}
        ends = np.fromiter((number[end] for edge in network.edges() for end in edge), np.int64)
        return cls.from_edges(
            ends[0::2],
            ends[1::2],
            len(number),
            directed=network.is_directed(),
            names=np.fromiter(network, object, len(number)),
        )

    @property
    def n_nodes(self) -> int:
        return len(self.indptr) - 1

    @property
    def n_arcs(self) -> int:
        return len(self.indices)

    @property
    def n_edges(self) -> int:
        """Arcs if the graph is directed, else unordered pairs."""
        return self.n_arcs if self.directed else self.n_arcs // 2

    @cached_property
    def degrees(self) -> np.ndarray:
        """Out-degrees."""
        return np.diff(self.indptr)

    @cached_property
    def tails(self) -> np.ndarray:
        """The node that each arc leaves."""
        return np.repeat(np.arange(self.n_nodes, dtype=np.int32), self.degrees)

    @cached_property
    def adjacency(self) -> csr_matrix:
        from scipy.sparse import csr_matrix  # here, because the command line often needs no SciPy

        ones = np.ones(self.n_arcs, np.float32)
        return csr_matrix((ones, self.indices, self.indptr), shape=(self.n_nodes, self.n_nodes))

    @cached_property
    def reversed(self) -> Graph:
        """Every arc turned round, with its probability."""
        return self._rebuilt(self.indices, self.tails, directed=True) if self.directed else self

    @cached_property
    def undirected(self) -> Graph:
        return self._rebuilt(self.tails, self.indices, directed=False) if self.directed else self

    @cached_property
    def fingerprint(self) -> str:
        """Equal for the same edges between nodes in the same order."""
        return hashlib.sha256(self.degrees.tobytes() + self.indices.tobytes()).hexdigest()[:16]

    def neighbours(self, node: int) -> np.ndarray:
        return self.indices[self.indptr[node] : self.indptr[node + 1]]

    def highest_around(self, values: np.ndarray) -> np.ndarray:
        """For each node, the greatest of its neighbours' values; -inf if it has none."""
        highest = np.full(self.n_nodes, -np.inf, values.dtype)
        np.maximum.at(highest, self.tails, values[self.indices])
        return highest

    def name_of(self, nodes: ArrayLike) -> np.ndarray:
        """The user's names for these nodes; their numbers if the graph has no names."""
        numbers = np.asarray(nodes, np.int64)
        return numbers if self.names is None else self.names[numbers]

    def subgraph(self, keep: np.ndarray) -> Graph:
        """The graph induced on the nodes where the mask `keep` is true, in their order."""
        kept_arcs = np.flatnonzero(np.repeat(keep, self.degrees) & keep[self.indices])
        number = np.cumsum(keep, dtype=np.int32) - 1
        return replace(
            self,
            indptr=np.searchsorted(kept_arcs, self.indptr[np.append(keep, True)]),
            indices=number[self.indices[kept_arcs]],
            names=None if self.names is None else self.names[keep],
            probabilities=None if self.probabilities is None else self.probabilities[kept_arcs],
        )

    def _rebuilt(self, tails: np.ndarray, heads: np.ndarray, *, directed: bool) -> Graph:
        kept: dict[str, Any] = {"names": self.names, "probabilities": self.probabilities}
        return Graph.from_edges(tails, heads, self.n_nodes, directed=directed, **kept)
