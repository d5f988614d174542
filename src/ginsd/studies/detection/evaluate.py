"""Hold one cell's stored scores against the truth, snapshot by snapshot."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import dijkstra

from ginsd.artifacts import write_text
from ginsd.graph import Graph
from ginsd.metrics import METRICS, Outcome
from ginsd.studies.detection.cascades import Cascades
from ginsd.studies.detection.scores import read_scores
from ginsd.studies.detection.summary import in_order


def evaluate(
    graph: str,
    cascades: str,
    scores: list[str],
    snapshots: str,
    scenario: str,
    mask: dict[str, Any],
    runs: list[dict[str, Any]],
    swept: dict[str, str],
    calibrated: list[str],
) -> None:
    """`runs` says what each of `scores` must be. The `calibrated` methods give probabilities."""
    drawn = Cascades.load(graph, cascades)
    examples = drawn.examples("test", mask)
    sources = np.stack([example.truth.sources for example in examples])
    incomplete = np.stack([example.observation.incomplete for example in examples])
    hops = np.stack([hops_to_sources(drawn.graph.undirected, starts) for starts in sources])

    def measure(reads: str, answer: np.ndarray) -> dict[str, np.ndarray]:
        outcome = Outcome(answer, sources, incomplete, hops)
        return {name: m.measure(outcome) for name, m in METRICS.items() if m.reads == reads}

    tables = []
    for path, run in zip(scores, runs, strict=True):
        stored = read_scores(path, drawn, run)
        details, values = stored.details, stored.arrays["scores"]
        ranked = dict.fromkeys(METRICS, np.nan) | measure("scores", values)
        if details["method"] in calibrated:
            ranked |= measure("probabilities", values)
        # In float64: the threshold may lie between two neighbouring float32 values.
        tuned = values > np.float64(details["threshold"])
        for decision, named in {"own": stored.arrays["own"], "tuned": tuned}.items():
            columns = {
                "dataset": details["dataset"],
                "scenario": scenario,
                "delta": mask["delta"],
                "method": details["method"],
                "decision": decision,
                "repeat": details["repeat"],
                "snapshot": np.arange(len(examples)),
                **ranked | measure("decision", named),
                **details["costs"],
                **swept,
            }
            tables.append(pd.DataFrame(columns))
    write_text(snapshots, in_order(pd.concat(tables)).to_csv(index=False, float_format="%.6g"))


def hops_to_sources(graph: Graph, sources: np.ndarray) -> np.ndarray:
    """To the nearest source. A node that none can reach is one hop beyond the furthest."""
    starts = np.flatnonzero(sources)
    hops = dijkstra(graph.adjacency, indices=starts, unweighted=True, min_only=True)
    return np.minimum(hops, hops[np.isfinite(hops)].max() + 1)
