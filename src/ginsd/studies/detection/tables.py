"""The tables of metrics.csv. A new one is a function here, and a line in `Reports.score_tables`."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from ginsd.metrics import METRICS
from ginsd.pipeline.table_files import write_tables
from ginsd.pipeline.tables import Table, bold_best
from ginsd.studies.detection.results import Methods, Results, decisions_for

MARGINS = " ± is half a 95% interval over the test snapshots and any repeats."
_NOTES = " The best of each column is bold. Times: whether it reads times, if they are shown."
_APPROXIMATE = " † marks a method built from an outline of its paper."


def write(
    make: Callable[[Results], Iterator[Table]],
    metrics: str,
    table: list[str],
    methods: Methods,
    focus: dict[str, Any],
) -> None:
    write_tables(table, *make(Results.load(metrics, methods, focus)))


def comparison(results: Results) -> Iterator[Table]:
    return _each_metric(results.main().without_ablations())


def ablation(results: Results) -> Iterator[Table]:
    return _each_metric(results.main().of_kind("gin-sd", "ablation"))


def hidden(results: Results) -> Iterator[Table]:
    """A visible source gives itself away by its time. These are the others."""
    results = results.main().where(decision="tuned").at_headline_delta()
    for metric in ("hidden_average_precision", "hidden_recall"):
        yield _score_table(results, metric, key=metric)


def scenarios(results: Results) -> Iterator[Table]:
    results = results.where(decision="tuned", **results.point)
    for name in results.values("scenario"):
        for metric in results.metrics:
            rows = results.where(scenario=name).at_headline_delta()
            yield _score_table(rows, metric, key=f"{name}-{metric}")


def sweep(results: Results) -> Iterator[Table]:
    for key in results.point:
        line = results.along(key).where(decision="tuned").at_headline_delta()
        for dataset in line.values("dataset"):
            rows, subject = line.where(dataset=dataset), f"On {dataset}, by {key}. "
            yield _score_table(rows, results.metric, key, f"{key}-{dataset}", subject)


def headline(results: Results) -> str:
    """The table that a run ends with."""
    rows = results.main().where(decision="tuned").at_headline_delta()
    return _score_table(rows, results.metric, margins=False).text()


def score_cells(rows: pd.DataFrame, metric: str) -> list[str]:
    """Each mean, and half its interval."""
    margins = (rows[f"{metric}_high"] - rows[f"{metric}_low"]) / 2
    return [f"{mean:.3f} ±{margin:.3f}" for mean, margin in zip(rows[metric], margins, strict=True)]


def _each_metric(results: Results) -> Iterator[Table]:
    for metric in results.metrics:
        for decision in decisions_for(metric):
            for delta in results.headline_deltas():
                rows = results.where(decision=decision, delta=delta)
                yield _score_table(rows, metric, key=f"{metric}-{decision}-{delta:g}")


def _score_table(
    results: Results,
    metric: str,
    across: str = "dataset",
    key: str = "",
    subject: str = "",
    margins: bool = True,
) -> Table:
    """A row for each method, and a column for each value of `across`."""
    measured = set(results.rows.dropna(subset=metric)["method"]) or results.values("method")
    names = [name for name in results.values("method") if name in measured]
    headings = results.values(across)
    facts = [results.methods[name] for name in names]
    columns = [
        list(map(results.marked_label, names)),
        ["no" if method["times"] == "ignores" else "yes" for method in facts],
    ]
    for value in headings:
        rows = results.where(**{across: value}).rows.set_index("method").reindex(names)
        texts = score_cells(rows, metric) if margins else None
        columns.append(bold_best(rows[metric].tolist(), texts, METRICS[metric].lower_is_better))
    caption = f"{subject}{results.describe(metric)}.{MARGINS * margins}{_NOTES}"
    caption += _APPROXIMATE * any(method["approximate"] for method in facts)
    body = list(zip(*columns, strict=True))
    return Table(caption, ["Method", "Times", *headings], body, names=2, key=key)
