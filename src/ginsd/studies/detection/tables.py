"""The tables of the source-detection experiment."""

from typing import Any

import pandas as pd

from ginsd.artifacts import read_artifact
from ginsd.pipeline.tables import Table, bold_best, write_tables
from ginsd.studies.detection.results import DECISIONS, Results

_METRICS = {"accuracy": "Acc", "f_score": "F"}
_NOTES = "The best of each column is bold. Times: whether the method sees when nodes heard."
_APPROXIMATE = " † marks a method built from an outline of its paper."


def comparison(metrics: str, table: list[str], methods: list[dict[str, Any]]) -> None:
    results = Results.load(metrics, methods).main().without_ablations()
    write_tables(table, *_score_tables(results))


def ablation(metrics: str, table: list[str], methods: list[dict[str, Any]]) -> None:
    results = Results.load(metrics, methods).main().of_kind("gin-sd", "ablation")
    write_tables(table, *_score_tables(results))


def scenarios(metrics: str, table: list[str], methods: list[dict[str, Any]]) -> None:
    results = Results.load(metrics, methods).where(decision="tuned")
    tables = []
    for scenario in results.values("scenario"):
        within = results.where(scenario=scenario)
        delta = within.headline_deltas()[-1]
        caption = (
            f"F-score in the scenario {scenario} at δ = {delta:g}, under {DECISIONS['tuned']}."
        )
        tables.append(_score_table(within.where(delta=delta), caption, {"f_score": ""}))
    write_tables(table, *tables)


def datasets(graphs: list[str], cascades: list[str], table: list[str]) -> None:
    rows = []
    for graph_path, cascades_path in zip(graphs, cascades, strict=True):
        graph = read_artifact(graph_path, "graph").details
        drawn = read_artifact(cascades_path, "cascades").details
        parts = (str(len(range(*drawn[part]))) for part in ("training", "validation", "test"))
        rows.append(
            [
                graph["name"],
                graph["credit"],
                f"{graph['nodes']:,}",
                f"{graph['edges']:,}",
                f"{graph['edges'] * (2 - graph['directed']) / graph['nodes']:.1f}",
                f"{graph['components']:,}",
                f"{drawn['mean_steps']:.1f}",
                f"{drawn['infected_share']:.0%}",
                " / ".join(parts),
            ]
        )
    caption = (
        "The datasets. Steps and Infected are means at the snapshot, which overshoots θ. "
        "Snapshots are for training / validation / test."
    )
    header = ["Dataset", "Source", "Nodes", "Edges", "Mean degree", "Components"]
    write_tables(table, Table(caption, [*header, "Steps", "Infected", "Snapshots"], rows, names=2))


def _score_tables(results: Results) -> list[Table]:
    return [
        _score_table(
            results.where(decision=decision, delta=delta),
            f"Accuracy and F-score at δ = {delta:g}, under {meaning}.",
            _METRICS,
        )
        for decision, meaning in DECISIONS.items()
        for delta in results.headline_deltas()
    ]


def _score_table(results: Results, caption: str, metrics: dict[str, str]) -> Table:
    """Methods × datasets, with the widest interval of each dataset in the last row."""
    names = results.values("method")
    columns = [
        [*map(results.marked_label, names), "Widest 95% interval"],
        [*("no" if results.methods[name]["times"] == "ignores" else "yes" for name in names), ""],
    ]
    groups, header = ["", ""], ["Method", "Times"]
    for dataset in results.values("dataset"):
        rows = results.where(dataset=dataset).rows.set_index("method").reindex(names)
        for metric, title in metrics.items():
            columns.append([*bold_best(rows[metric].tolist()), _widest(rows, metric)])
            groups.append(dataset)
            header.append(title)
    notes = _NOTES + _APPROXIMATE * any(results.methods[name]["approximate"] for name in names)
    body = list(zip(*columns, strict=True))
    if len(metrics) == 1:
        return Table(f"{caption} {notes}", header[:2] + groups[2:], body, names=2)
    return Table(f"{caption} {notes}", header, body, names=2, groups=groups)


def _widest(rows: pd.DataFrame, metric: str) -> str:
    return f"±{(rows[f'{metric}_high'] - rows[f'{metric}_low']).max() / 2:.3f}"
