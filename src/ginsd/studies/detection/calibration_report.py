"""The table and figure of how far the posterior's probabilities can be trusted."""

import numpy as np
import pandas as pd

from ginsd.pipeline.results import read_results
from ginsd.pipeline.table_files import write_tables
from ginsd.pipeline.tables import Table
from ginsd.plots.calibration import Reliability, reliability_diagrams
from ginsd.studies.detection.calibration import SUMS, error_and_skill


def calibration_table(bins: str, table: list[str]) -> None:
    rows = read_results(bins)
    scenarios = list(rows["scenario"].unique())
    parts = [*rows.groupby("dataset", sort=False), ("Pooled", rows)]
    body = [
        [name, *(text for s in scenarios for text in _texts(part[part["scenario"] == s]))]
        for name, part in parts
    ]
    caption = (
        f"The posterior's probabilities on the incomplete nodes, {_deltas(rows)}. Error: the gap "
        "between the stated and the true share of sources, averaged over ten bins; 0 is best. "
        "Skill: the Brier skill over the base rate; 0 is no better than it, and 1 is perfect."
    )
    header = ["Dataset", *["error", "skill"] * len(scenarios)]
    write_tables(table, Table(caption, header, body, groups=["", *np.repeat(scenarios, 2)]))


def calibration_figure(bins: str, figure: list[str]) -> None:
    rows, curves = read_results(bins), []
    for scenario, part in rows.groupby("scenario", sort=False):
        sums, (error, skill) = part.groupby("bin")[SUMS].sum(), _texts(part)
        columns = (sums[name].to_numpy() for name in ("nodes", "predicted", "sources"))
        curves.append(Reliability(f"{scenario}\nerror {error}, skill {skill}", *columns))
    title = f"The posterior on incomplete nodes, all datasets pooled, {_deltas(rows)}"
    reliability_diagrams(figure, curves, title)


def _texts(rows: pd.DataFrame) -> list[str]:
    return ["–" if np.isnan(value) else f"{value:.3f}" for value in error_and_skill(rows)]


def _deltas(rows: pd.DataFrame) -> str:
    return "δ = " + ", ".join(f"{delta:g}" for delta in sorted(rows["delta"].unique()))
