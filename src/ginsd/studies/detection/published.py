"""Our scores beside those that a paper reports."""

from typing import Any

import numpy as np
import pandas as pd

from ginsd.pipeline.table_files import write_tables
from ginsd.pipeline.tables import Table
from ginsd.studies.detection.results import Methods, Results, pooled, with_interval
from ginsd.studies.detection.tables import MARGINS, score_cells


def beside_published(
    metrics: str,
    table: list[str],
    methods: Methods,
    focus: dict[str, Any],
    published: dict[str, Any],
) -> None:
    results = Results.load(metrics, methods, focus).main().where(decision="tuned")
    results, tables = results.at_headline_delta(), []
    datasets = results.values("dataset")
    for metric, theirs in published["results"].items():
        ours = {
            results.marked_label(name): _column(results.where(method=name).rows, datasets, metric)
            for name in results.values("method")
        }
        columns = [*ours.values()]
        for by_dataset in theirs.values():
            values = [by_dataset.get(dataset, np.nan) for dataset in datasets]
            columns.append([f"{value:.3f}" for value in [*values, np.mean(values)]])
        rows = [
            [name, *("–" if cell.startswith("nan") else cell for cell in cells)]
            for name, *cells in zip([*datasets, "Mean"], *columns, strict=True)
        ]
        caption = f"{results.describe(metric)}.{MARGINS} Published: {published['citation']}."
        tables.append(Table(caption, ["Dataset", *ours, *theirs], rows, key=metric))
    write_tables(table, *tables)


def _column(rows: pd.DataFrame, datasets: list[str], metric: str) -> list[str]:
    """With a last cell for the mean over the datasets."""
    rows = rows.set_index("dataset").reindex(datasets)[with_interval(metric)]
    rows.loc[""] = list(pooled(rows, metric))
    return score_cells(rows, metric)
