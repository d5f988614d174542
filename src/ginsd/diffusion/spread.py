"""One rumor from given sources, under any spread model."""

import numpy as np
from numpy.typing import ArrayLike

from ginsd.diffusion.models import find_spread_model
from ginsd.diffusion.outbreak import Outbreak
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
    duration: float | None = None,
    **model_settings: float,
) -> Cascade:
    """Spread from `sources` until `stop_at` are infected, or for `duration`, or to the end.

    A step that has begun is finished. `p` is one probability, or one for each telling node; None
    takes the graph's own, arc by arc. A node's parent is one of its first tellers, uniformly.
    """
    outbreak = Outbreak(
        graph,
        np.arange(graph.n_nodes)[np.asarray(sources, np.int64)],  # checks that they are nodes
        None if p is None else np.full(graph.n_nodes, p, np.float32),
        graph.n_nodes if stop_at is None else stop_at,
        duration,
        rng,
    )
    return find_spread_model(model)(**model_settings).run(outbreak)
