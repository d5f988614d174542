"""One rumor from given sources, under any spread model."""

import numpy as np
from numpy.typing import ArrayLike

from ginsd.diffusion.models import Outbreak, find_spread_model
from ginsd.graph import Graph
from ginsd.observation import Cascade


def spread(
    graph: Graph,
    sources: ArrayLike,
    p: float | np.ndarray | None,
    rng: np.random.Generator,
    *,
    model: str = "ic",
    stop_at: int | None = None,
) -> Cascade:
    """Spread from `sources` until a whole step ends with `stop_at` infected, or to the end.

    `p` is one probability, or one for each telling node; None takes the graph's own, arc by arc.
    A node's parent is one of its successful tellers, uniformly.
    """
    chances = graph.probabilities if p is None else np.broadcast_to(p, graph.n_nodes)
    if chances is None:
        raise ValueError("the graph has no edge probabilities, so p is needed")
    outbreak = Outbreak(
        graph.indptr,
        graph.indices,
        np.array(chances, np.float32),
        p is None,
        np.arange(graph.n_nodes)[np.asarray(sources, np.int64)],  # checks that they are nodes
        graph.n_nodes if stop_at is None else stop_at,
        rng.integers(2**64, dtype=np.uint64),
    )
    times, parents, end = find_spread_model(model).run(outbreak)
    return Cascade(times, parents, float(end))
