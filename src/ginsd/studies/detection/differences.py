"""A user's methods against every other: paired differences, intervals and corrected p-values."""

from typing import Any

import numpy as np

from ginsd.metrics import METRICS
from ginsd.pipeline.table_files import write_tables
from ginsd.pipeline.tables import Bold, Table
from ginsd.studies.detection.pairs import Scores, Snapshots
from ginsd.studies.detection.results import Methods, Results, decisions_for

_NOTES = (
    "Paired snapshot by snapshot, and averaged over the datasets. As trained: about these very "
    "models. If retrained: each trained network counts as one observation too, which takes at "
    "least two datasets, levels of δ or repeats. The p-values are two-sided, with Holm's "
    "correction within their column; bold is below 0.05. The intervals are not corrected."
)


def differences(
    snapshots: list[str], table: list[str], methods: Methods, focus: dict[str, Any]
) -> None:
    data = Snapshots(Results.load(snapshots, methods, focus))
    metric = data.results.metric
    tables = [
        _against_the_rest(data, name, metric, decision)
        for name in data.methods
        if data.results.methods[name]["own"] and len(data.methods) > 1
        for decision in decisions_for(metric)
    ]
    write_tables(table, *tables)


def holm(p_values: list[float]) -> np.ndarray:
    """Corrected so that the chance of any false finding among them is at most the level."""
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    scaled = np.take(p_values, order) * np.arange(len(order), 0, -1)
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return corrected


def _against_the_rest(data: Snapshots, name: str, metric: str, decision: str) -> Table:
    results, others = data.results, [other for other in data.methods if other != name]
    leads = [data(name, metric, decision) - data(other, metric, decision) for other in others]
    columns = [
        list(map(results.marked_label, others)),
        [f"{lead.mean:+.3f}" for lead in leads],
        *_tested([lead.as_trained() for lead in leads]),
        *_tested(leads),
    ]
    shown = results.where(decision=decision, delta=data.headline)
    caption = (
        f"{results.label(name)}, less each other method. {shown.describe(metric)}"
        + f", at {data.levels()}" * (len(data.headline) > 1)
        + "; lower is better" * METRICS[metric].lower_is_better
        + f". {_NOTES}"
    )
    return Table(
        caption,
        ["Against", "Difference", *["95% interval", "p"] * 2],
        list(zip(*columns, strict=True)),
        groups=["", "", "As trained", "As trained", "If retrained", "If retrained"],
        key=f"{name}-{decision}",
    )


def _tested(leads: list[Scores]) -> tuple[list[str], list[str]]:
    intervals, p_values = [], []
    for lead, p in zip(leads, holm([lead.p_value() for lead in leads]), strict=True):
        _, low, high = lead.estimate()
        text = "<0.001" if p < 0.001 else f"{p:.3f}"
        intervals.append(f"[{low:+.3f}, {high:+.3f}]" if np.isfinite(low) else "–")
        p_values.append("–" if not np.isfinite(low) else Bold(text) if p < 0.05 else text)
    return intervals, p_values
