"""metrics.csv: the per-snapshot metrics, averaged, with intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ginsd.artifacts import write_text
from ginsd.metrics import METRICS
from ginsd.pipeline.intervals import estimate
from ginsd.pipeline.results import read_results, swept_columns

KEYS = ["dataset", "scenario", "delta", "method", "decision"]

# Programs may read these by place, so any other column comes after them.
_FIRST_COLUMNS = [
    *KEYS,
    *("repeat", "snapshot", "accuracy", "accuracy_low", "accuracy_high", "precision", "recall"),
    *("f_score", "f_score_low", "f_score_high", "hidden_recall", "average_precision"),
    *("peak_mb", "predict_seconds", "train_seconds", "snapshots", "repeats"),
]


def in_order(table: pd.DataFrame) -> pd.DataFrame:
    return table[list(dict.fromkeys(name for name in [*_FIRST_COLUMNS, *table] if name in table))]


def by_repeat(rows: pd.DataFrame, metric: str) -> np.ndarray:
    """One method's values in one cell, with a row for each repeat."""
    return rows[metric].to_numpy().reshape(rows["repeat"].nunique(), -1)


def summarise(snapshots: Sequence[str], metrics: str) -> None:
    rows = read_results(*snapshots)
    groups = rows.groupby(KEYS + swept_columns(rows), sort=False)
    table = groups.mean().drop(columns=["repeat", "snapshot"])
    table["snapshots"], table["repeats"] = groups["snapshot"].nunique(), groups["repeat"].nunique()
    names = [name for name in METRICS if name in table]
    values = [
        group[names].to_numpy().T.reshape(len(names), repeats, -1)
        for (_, group), repeats in zip(groups, table["repeats"], strict=True)
    ]
    for place, name in enumerate(names):
        ends = np.clip([estimate(each[place])[1:] for each in values], 0, METRICS[name].most)
        table[[f"{name}_low", f"{name}_high"]] = ends
    write_text(metrics, in_order(table.reset_index()).to_csv(index=False, float_format="%.6g"))
