"""`ginsd contain` from start-up to the last row. No Python package does this, so there is no peer.

It uses all cores, so these rows are wall time, on two threads.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import ginsd
from benchmarks.commands import wall_row, with_clock_times
from benchmarks.harness import Graphs, Row

# The graph, the source (None: the best-connected node), k, and the runs: the first may compile.
CASES = [("facebook", "2282", 10, 3), ("lastfm", "1250", 10, 3), ("synthetic-317k", None, 50, 1)]
MODELS = {"": [], ", mcicm": ["--p-limiting", "1"], ", blocking": ["--p-limiting", "0"]}


def rows(graphs: Graphs) -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        edges, heard = Path(scratch, "edges.txt"), Path(scratch, "heard.csv")
        for name, source, k, runs in CASES:
            graph = graphs[name]
            ends = np.column_stack([graph.tails, graph.indices])[graph.tails < graph.indices]
            np.savetxt(edges, graph.name_of(ends), fmt="%s")
            origin = source or str(graph.name_of([graph.degrees.argmax()])[0])
            for model, options in MODELS.items():
                words = [
                    "contain",
                    str(edges),
                    "--source",
                    origin,
                    "-k",
                    str(k),
                    "--p",
                    "0.1",
                    *options,
                ]
                yield wall_row(f"ginsd-contain-k{k}{model}", name, words, runs)

            steps = ginsd.simulate(graph)[0]
            for times, sheet in (("steps", steps), ("clock times", with_clock_times(steps))):
                sheet.to_csv(heard, index=False)
                words = ["contain", str(edges), str(heard), "-k", "10"]
                yield wall_row(f"ginsd-contain-k10, from {times}", name, words, min(runs, 2))
