"""How often `contain`'s 90% range holds a simulated rumor's real further reach.

Run `python tools/forecasts.py DATA_DIR`, which writes results/forecasts.md.
"""

import logging
import sys
from dataclasses import replace

import numpy as np

import ginsd
from ginsd.diffusion.masks import observe
from ginsd.diffusion.spread import spread
from ginsd.graph import Graph
from ginsd.io.files import Content
from ginsd.pipeline.datasets import DATASETS
from ginsd.pipeline.downloads import fetch
from ginsd.pipeline.table_files import write_tables
from ginsd.pipeline.tables import Table
from ginsd.seeds import named_rng

P, DELTA = 0.3, 0.2
GRAPHS = {"football": (50, 60), "lastfm": (150, 20)}  # infected at the snapshot, and rumors
TIMES = {  # the spread model, and what is seen
    "exact": ("delayed", {}),
    "rounded to half a delay, 15% missing": ("delayed", {"resolution": 0.5, "undated": 0.15}),
    "whole steps": ("ic", {}),
}


def trial(graph: Graph, size: int, times: str, rng: np.random.Generator) -> tuple[bool, bool]:
    """Whether the range holds the further reach, and whether the mean is within a factor of 2."""
    (model, evidence), now = TIMES[times], np.inf
    while np.isinf(now):
        whole = spread(graph, [rng.integers(graph.n_nodes)], P, rng, model=model)
        now = np.sort(whole.times)[size - 1]
    so_far = replace(whole, times=np.where(whole.times <= now, whole.times, np.inf), end=now)
    seen = observe(graph, so_far, DELTA, rng, **evidence)  # type: ignore[arg-type]
    plan = ginsd.contain(graph, replace(seen, start=None, end=None), k=1).attrs
    further = whole.infected.sum() - so_far.infected.sum()
    held = plan["at_risk_low"] <= further <= plan["at_risk_high"]
    return held, 0.5 < (plan["at_risk"] + 5) / (further + 5) < 2


def table(data_dir: str) -> Table:
    rows = []
    for name, (size, rumors) in GRAPHS.items():
        file = DATASETS[name].file
        assert file is not None
        graph = ginsd.read_graph(Content(file.name, fetch(file, data_dir)))
        for times in TIMES:
            trials = [trial(graph, size, times, named_rng(0, name, i)) for i in range(rumors)]
            rows.append([name, times, str(rumors), *(f"{s:.0%}" for s in np.mean(trials, axis=0))])
    caption = (
        f"Rumors from one source at p = {P}, with a share {DELTA} of the states unknown, and no "
        "option given. The factor of 2 is taken after adding 5 to both."
    )
    header = ["Graph", "Times", "Rumors", "In the 90% range", "Mean within a factor of 2"]
    return Table(caption, header, rows, names=2)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    write_tables(["results/forecasts.md"], table(sys.argv[1]))
