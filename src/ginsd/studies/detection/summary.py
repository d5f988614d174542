"""metrics.csv: the per-snapshot metrics, averaged, with intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ginsd.artifacts import write_text
from ginsd.metrics import METRICS
from ginsd.pipeline.intervals import estimate
from ginsd.pipeline.results import read_results

KEYS = ["dataset", "scenario", "delta", "method", "decision"]


def by_repeat(rows: pd.DataFrame, metric: str) -> np.ndarray:
    """One method's values in one cell, with a row for each repeat."""
    return rows[metric].to_numpy().reshape(rows["repeat"].nunique(), -1)


def summarise(snapshots: Sequence[str], metrics: str) -> None:
    groups = read_results(*snapshots).groupby(KEYS, sort=False)
    table = groups.mean().drop(columns=["repeat", "snapshot"])
    for metric in (name for name in METRICS if METRICS[name].heading):
        _, low, high = np.clip([estimate(by_repeat(rows, metric)) for _, rows in groups], 0, 1).T
        after = list(table.columns).index(metric) + 1
        table.insert(after, f"{metric}_high", high)
        table.insert(after, f"{metric}_low", low)
    table["snapshots"], table["repeats"] = groups["snapshot"].nunique(), groups["repeat"].nunique()
    write_text(metrics, table.to_csv(float_format="%.6g"))
