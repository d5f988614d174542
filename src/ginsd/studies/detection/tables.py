"""The tables of the source-detection experiment."""

from typing import Any

import pandas as pd

from ginsd.artifacts import read_artifact
from ginsd.metrics import METRICS
from ginsd.pipeline.tables import Table, bold_best, write_tables
from ginsd.studies.detection.results import DECISIONS, Results

Methods = list[dict[str, Any]]

_HEADINGS = {name: metric.heading for name, metric in METRICS.items() if metric.heading}
_NOTES = "The best of each column is bold. Times: whether the method sees when nodes heard."
_APPROXIMATE = " † marks a method built from an outline of its paper."


def comparison(metrics: str, table: list[str], methods: Methods, scenario: str) -> None:
    results = Results.load(metrics, methods).where(scenario=scenario).without_ablations()
    write_tables(table, *_score_tables(results))


def ablation(metrics: str, table: list[str], methods: Methods, scenario: str) -> None:
    results = Results.load(metrics, methods).where(scenario=scenario).of_kind("gin-sd", "ablation")
    write_tables(table, *_score_tables(results))


def scenarios(metrics: str, table: list[str], methods: Methods, scenario: str) -> None:
    """Every scenario, and not only the main one."""
    results = Results.load(metrics, methods)
    each = (results.where(scenario=name) for name in results.values("scenario"))
    write_tables(table, *map(_tuned_f_scores, each))


def headline(metrics: str, methods: Methods, scenario: str) -> str:
    """The table that a run ends with."""
    return _tuned_f_scores(Results.load(metrics, methods).where(scenario=scenario)).text()


def datasets(graphs: list[str], cascades: list[str], table: list[str], scenario: str) -> None:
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
        f"The datasets. Steps and Infected are means at the snapshot in the scenario {scenario}, "
        "which overshoots θ. Snapshots are for training / validation / test."
    )
    header = ["Dataset", "Source", "Nodes", "Edges", "Mean degree", "Components"]
    write_tables(table, Table(caption, [*header, "Steps", "Infected", "Snapshots"], rows, names=2))


def _tuned_f_scores(results: Results) -> Table:
    results = results.where(decision="tuned").at_headline_delta()
    (scenario,), (delta,) = results.values("scenario"), results.values("delta")
    caption = f"F-score in the scenario {scenario} at δ = {delta:g}, under {DECISIONS['tuned']}."
    return _score_table(results, caption, {"f_score": ""})


def _score_tables(results: Results) -> list[Table]:
    shown = " and ".join(METRICS[name].label for name in _HEADINGS)
    (scenario,) = results.values("scenario")
    return [
        _score_table(
            results.where(decision=decision, delta=delta),
            f"{shown} in the scenario {scenario} at δ = {delta:g}, under {meaning}.",
            _HEADINGS,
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
