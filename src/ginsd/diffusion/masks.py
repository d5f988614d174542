"""From a cascade to what an observer sees of it."""

import numpy as np

from ginsd.graph import Graph
from ginsd.observation import HEARD, NO_PARENT, NOT_HEARD, UNKNOWN, Cascade, Observation

_LAG_SHAPE = 2  # of the gamma law


def observe(
    graph: Graph,
    cascade: Cascade,
    delta: float,
    rng: np.random.Generator,
    *,
    times: bool = True,
    time_noise: float = 0.0,
    lag: float = 0.0,
    resolution: float = 0.0,
    undated: float = 0.0,
    parents: bool = False,
    hide_sources: bool = False,
) -> Observation:
    """Hide a share `delta` of the nodes.

    They are a prefix of one random order, so generators in the same state give masks that nest.
    With `hide_sources` the sources come first in the order. `time_noise` is the deviation, in
    steps, of a rounded normal error that stays within the span of the cascade. Records come a mean
    of `lag` late, are rounded down to `resolution`, and are missing for a share `undated`.
    """
    n = graph.n_nodes
    order = rng.permutation(n)
    if hide_sources:
        order = order[np.argsort(~cascade.sources[order], kind="stable")]
    states = np.where(cascade.infected, HEARD, NOT_HEARD).astype(np.int8)
    states[order[: round(delta * n)]] = UNKNOWN
    heard = states == HEARD
    clock = cascade.times.astype(np.float64)
    if time_noise:
        clock = np.clip(clock + rng.normal(0, time_noise, n).round(), 0, cascade.end)
    timed = heard & times & (rng.random(n) >= undated if undated else True)
    clock = np.where(timed, clock, np.nan)
    bounds_known = times and not (lag or resolution)
    if lag or resolution:
        clock = _as_recorded(clock, lag, resolution, rng)
    return Observation(
        graph,
        states,
        times=clock,
        parents=np.where(heard, cascade.parents, NO_PARENT).astype(np.int32) if parents else None,
        start=0.0 if bounds_known else None,
        end=cascade.end if bounds_known else None,
        exact_times=not time_noise,
        recovered=None if cascade.recovered is None else cascade.recovered & heard,
    )


def _as_recorded(
    clock: np.ndarray, lag: float, resolution: float, rng: np.random.Generator
) -> np.ndarray:
    """As on a real sheet, they count from the earliest record, which does not show the start."""
    clock = clock + rng.gamma(_LAG_SHAPE, lag / _LAG_SHAPE, len(clock))
    if resolution:
        clock = np.floor(clock / resolution + rng.random()) * resolution
    return clock - np.nanmin(clock, initial=np.inf)


def without_some_edges(graph: Graph, share: float, rng: np.random.Generator) -> Graph:
    """The graph as the observer knows it. Generators in the same state give gaps that nest."""
    edges = np.flatnonzero(graph.directed | (graph.tails < graph.indices))
    kept = edges[rng.random(len(edges)) >= share]
    return Graph.from_edges(
        graph.tails[kept],
        graph.indices[kept],
        graph.n_nodes,
        directed=graph.directed,
        names=graph.names,
        probabilities=None if graph.probabilities is None else graph.probabilities[kept],
    )
