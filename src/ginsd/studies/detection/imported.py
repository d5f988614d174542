"""Store snapshots that were made elsewhere, in place of a dataset's simulated cascades."""

from typing import Any

from ginsd.diffusion.settings import most_snapshots
from ginsd.errors import GinsdError
from ginsd.io.snapshots import read_snapshots
from ginsd.pipeline.storage import load_graph
from ginsd.studies.detection.cascades import write_cascades


def import_snapshots(
    graph: str,
    cascades: str,
    dataset: str,
    seed: int,
    source: dict[str, str],
    sample: dict[str, Any],
    needs_times: bool,
) -> None:
    network, file = load_graph(graph), source["file"]
    read, timed = read_snapshots(file, network)
    if needs_times and not timed:
        raise GinsdError(f"{file} has no times. Use a scenario that shows none, such as no-times.")
    if len(read) > (most := most_snapshots(network.n_nodes)):
        raise GinsdError(f"{file}: {len(read):,} snapshots are above its graph's limit of {most:,}")
    write_cascades(cascades, read, sample, dataset=dataset, seed=seed, simulation=source)
