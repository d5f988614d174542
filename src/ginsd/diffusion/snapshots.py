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
    """A cascade from uniform sources. The settings are the fields of `Spreading`.

    One that dies before a share `theta` is infected is drawn again; with a `duration`, none is.
    A graph's own edge probabilities replace `p_low` and `p_high`.
    """
    n, how = graph.n_nodes, Spreading(**settings)
    n_sources = how.sources or max(1, round(how.source_share * n))
    if n_sources > n:
        raise GinsdError(f"{n_sources:,} sources are more than the graph's {n:,} nodes")
    # At least one step is taken, even where rounding puts the sources alone past θ.
    wanted = min(n, max(math.ceil(round(how.theta * n, 9)), n_sources + 1))
    until = {"duration": how.duration} if how.duration else {"stop_at": wanted}
    options: dict[str, Any] = until | how.model_settings
    widest = 0
    for _ in range(MAX_DRAWS):
        sources = rng.choice(n, n_sources, replace=False)
        p = rng.uniform(how.p_low, how.p_high, n) if graph.probabilities is None else None
        cascade = spread(graph, sources, p, rng, model=how.model, **options)
        reach = int(cascade.infected.sum())
        if how.duration or reach >= wanted:
            return cascade
        widest = max(widest, reach)
    raise GinsdError(
        f"{MAX_DRAWS} cascades in a row died before {how.theta:.0%} of the nodes had heard; the "
        f"widest reached {widest / n:.1%}. Lower theta, or raise the probabilities or the source "
        "share."
    )
