"""A rumor about to spread, and the two ways in which a model can run it."""

from dataclasses import dataclass

import numpy as np

from ginsd.graph import Graph
from ginsd.observation import NO_PARENT, Cascade


@dataclass(frozen=True, eq=False)
class Outbreak:
    graph: Graph
    sources: np.ndarray
    p: np.ndarray | None  # float32, for each telling node; None: the graph's own, arc by arc
    stop_at: int  # the snapshot is taken once so many are infected,
    duration: float | None  # or else at this time
    rng: np.random.Generator

    @property
    def arc_chances(self) -> np.ndarray:
        return self._chances if self.p is None else self.p[self.graph.tails]

    def in_steps(self, retry: bool) -> Cascade:
        """Each infected node tries its neighbours in the next step, or with `retry` in all."""
        from ginsd.diffusion.contagion import try_neighbours  # Numba is slow to start

        times, parents, end = try_neighbours(
            self.graph.indptr,
            self.graph.indices,
            self._chances,
            self.p is None,
            self.sources,
            self.stop_at,
            self.rng.integers(2**64, dtype=np.uint64),
            retry,
        )
        if self.duration is None:
            return Cascade(times, parents, float(end))
        return _snapshot(times, parents, self.duration)

    def along(self, arcs: np.ndarray, delays: np.ndarray | float) -> Cascade:
        """Only these arcs, in rising order, pass it on. A node hears by the quickest path."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        graph = self.graph
        # As a float32 time, no delay may vanish: its node would pass for a source.
        delays = np.maximum(np.broadcast_to(delays, len(arcs)), 1e-30)
        rows = np.searchsorted(arcs, graph.indptr).astype(np.int32)
        live = csr_array((delays, graph.indices[arcs], rows), shape=(graph.n_nodes,) * 2)
        times, parents, _ = dijkstra(
            live, indices=self.sources, min_only=True, return_predecessors=True
        )
        times = times.astype(np.float32)
        reached = np.sort(times[np.isfinite(times)])[: self.stop_at]
        return _snapshot(times, parents, self.duration or reached[-1])

    def one_arc_into_each_node(self) -> np.ndarray:
        """Each drawn uniformly. They are in rising order."""
        heads, draws = self.graph.indices, self.rng.random(self.graph.n_arcs)
        highest = np.zeros(self.graph.n_nodes)
        np.maximum.at(highest, heads, draws)
        return np.flatnonzero(draws == highest[heads])

    @property
    def _chances(self) -> np.ndarray:
        chances = self.graph.probabilities if self.p is None else self.p
        if chances is None:
            raise ValueError("the graph has no edge probabilities, so p is needed")
        return chances


def _snapshot(times: np.ndarray, parents: np.ndarray, end: float) -> Cascade:
    told = (times <= end) & (parents >= 0)
    times = np.where(times <= end, times, np.float32(np.inf))
    return Cascade(times, np.where(told, parents, NO_PARENT).astype(np.int32), float(end))
