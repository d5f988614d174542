"""Hold one cell's stored scores against the truth, snapshot by snapshot."""

from typing import Any

import numpy as np
import pandas as pd

from ginsd.artifacts import write_text
from ginsd.metrics import METRICS, Outcome
from ginsd.studies.detection.cascades import Cascades
from ginsd.studies.detection.scores import read_scores


def evaluate(
    graph: str,
    cascades: str,
    scores: list[str],
    snapshots: str,
    scenario: str,
    mask: dict[str, Any],
    runs: list[dict[str, Any]],
) -> None:
    """`runs` says what each of `scores` must be."""
    drawn = Cascades.load(graph, cascades)
    examples = drawn.examples("test", mask)
    sources = np.stack([example.truth.sources for example in examples])
    incomplete = np.stack([example.observation.incomplete for example in examples])
    tables = []
    for path, run in zip(scores, runs, strict=True):
        stored = read_scores(path, drawn, run)
        details, values = stored.details, stored.arrays["scores"]
        # In float64: the threshold may lie between two neighbouring float32 values.
        decisions = {
            "own": stored.arrays["own"],
            "tuned": values > np.float64(details["threshold"]),
        }
        for decision, named in decisions.items():
            answers = {"decision": named, "scores": values}
            measured = {
                name: metric.measure(Outcome(answers[metric.reads], sources, incomplete))
                for name, metric in METRICS.items()
            }
            columns = {
                "dataset": details["dataset"],
                "scenario": scenario,
                "delta": mask["delta"],
                "method": details["method"],
                "decision": decision,
                "repeat": details["repeat"],
                "snapshot": np.arange(len(examples)),
                **measured,
                **details["costs"],
            }
            tables.append(pd.DataFrame(columns))
    write_text(snapshots, pd.concat(tables).to_csv(index=False, float_format="%.6g"))
