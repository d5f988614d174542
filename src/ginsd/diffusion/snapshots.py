"""The paper's experiment: random sources, random forwarding chances, a snapshot at θ."""

import math
from typing import Any

import numpy as np

from ginsd.diffusion.settings import Spreading
from ginsd.diffusion.spread import spread
from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.observation import Cascade

MAX_DRAWS = 200


def draw_cascade(graph: Graph, rng: np.random.Generator, **settings: Any) -> Cascade:
    """A cascade, stopped after the first whole step at which a share `theta` is infected.

    The settings are the fields of `Spreading`. A graph's own edge probabilities replace
    `p_low` and `p_high`.
    """
    n, how = graph.n_nodes, Spreading(**settings)
    n_sources = max(1, round(how.source_share * n))
    # At least one step is taken, even where rounding puts the sources alone past θ.
    wanted = min(n, max(math.ceil(round(how.theta * n, 9)), n_sources + 1))
    widest = 0
    for _ in range(MAX_DRAWS):
        sources = rng.choice(n, n_sources, replace=False)
        p = rng.uniform(how.p_low, how.p_high, n) if graph.probabilities is None else None
        cascade = spread(graph, sources, p, rng, model=how.model, stop_at=wanted)
        reach = int(cascade.infected.sum())
        if reach >= wanted:
            return cascade
        widest = max(widest, reach)
    raise GinsdError(
        f"{MAX_DRAWS} cascades in a row died before {how.theta:.0%} of the nodes had heard; the "
        f"widest reached {widest / n:.1%}. Lower theta, or raise the probabilities or the source "
        "share."
    )
