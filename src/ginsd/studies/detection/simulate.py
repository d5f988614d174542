"""Draw a dataset's cascades. They depend on neither δ nor the method."""

import math
from typing import Any

from ginsd.diffusion.settings import most_snapshots
from ginsd.diffusion.snapshots import draw_cascade
from ginsd.errors import GinsdError
from ginsd.pipeline.storage import load_graph
from ginsd.seeds import named_rng
from ginsd.studies.detection.cascades import write_cascades


def snapshots_needed(n_nodes: int) -> int:
    """Enough for a 95% interval on F of about ±0.02 when a fifth of them are tested.

    The variance of a snapshot's F-score falls in proportion to its number of sources.
    """
    if n_nodes > 100_000:
        return 12
    return 5 * min(400, max(20, math.ceil(46_000 / n_nodes)))


def simulate(
    graph: str,
    cascades: str,
    dataset: str,
    seed: int,
    spreading: dict[str, Any],
    sample: dict[str, Any],
) -> None:
    network = load_graph(graph)
    count = sample["snapshots"] or snapshots_needed(network.n_nodes)
    if count > (most := most_snapshots(network.n_nodes)):
        raise GinsdError(f"{dataset}: {count:,} snapshots are above its limit of {most:,}")
    drawn = [
        draw_cascade(network, named_rng(seed, dataset, "cascade", i), **spreading)
        for i in range(count)
    ]
    write_cascades(cascades, drawn, sample, dataset=dataset, seed=seed, simulation=spreading)
