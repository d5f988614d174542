"""The posterior for one snapshot at δ = 0.2, its rates included. No other package does this."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.harness import MEDIUM, Graphs, Row, best_seconds
from ginsd.detection.posterior.detector import Posterior
from ginsd.diffusion.masks import observe
from ginsd.diffusion.snapshots import draw_cascade


def rows(graphs: Graphs) -> Iterator[Row]:
    for name in (*MEDIUM, "synthetic-317k"):
        graph, rng = graphs[name], np.random.default_rng(0)
        steps = observe(graph, draw_cascade(graph, rng), 0.2, rng)
        seconds = 3600 * (steps.times + rng.random(graph.n_nodes))
        clock = replace(steps, times=seconds, start=None, end=None)
        for task, seen in (("posterior", steps), ("posterior, clock times", clock)):
            yield Row(
                task, name, best_seconds(partial(Posterior(threads=1).predict, seen), repeats=2)
            )
