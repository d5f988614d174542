"""Hold one cell's stored scores against the truth, snapshot by snapshot."""

from typing import Any

import numpy as np
import pandas as pd

from ginsd.artifacts import read_artifact, write_text
from ginsd.metrics import average_precision, decision_metrics
from ginsd.pipeline.storage import Cascades


def evaluate(
    graph: str,
    cascades: str,
    scores: list[str],
    snapshots: str,
    mask: dict[str, Any],
    dataset: str,
    scenario: str,
) -> None:
    examples = Cascades.load(graph, cascades).examples("test", mask)
    sources = np.stack([example.truth.sources for example in examples])
    incomplete = np.stack([example.observation.incomplete for example in examples])
    tables = []
    for path in scores:
        stored = read_artifact(path, "scores")
        details, values = stored.details, stored.arrays["scores"]
        precision = list(map(average_precision, values, sources))
        # In float64: the threshold may lie between two neighbouring float32 values.
        decisions = {
            "own": stored.arrays["own"],
            "tuned": values > np.float64(details["threshold"]),
        }
        for decision, named in decisions.items():
            columns = {
                "dataset": dataset,
                "scenario": scenario,
                "delta": mask["delta"],
                "method": details["method"],
                "decision": decision,
                "repeat": details["repeat"],
                "snapshot": np.arange(len(examples)),
                **decision_metrics(named, sources, incomplete),
                "average_precision": precision,
                **details["costs"],
            }
            tables.append(pd.DataFrame(columns))
    write_text(snapshots, pd.concat(tables).to_csv(index=False, float_format="%.6g"))
