"""metrics.csv or per-snapshot rows, and what tables and figures need to know about them."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ginsd.metrics import METRICS
from ginsd.pipeline.intervals import Estimate, pool
from ginsd.pipeline.results import read_results, swept_columns

DECISIONS = {
    "own": "each method's own decision rule",
    "tuned": "a threshold tuned on validation snapshots",
}
HEADLINE_DELTAS = (0.1, 0.2)

Methods = list[dict[str, Any]]  # as `Reports.methods` gives them


@dataclass(frozen=True)
class Results:
    rows: pd.DataFrame
    methods: dict[str, dict[str, Any]]  # by name, in the config's order
    scenario: str  # the main one
    point: dict[str, str]  # the sweep's main values
    metrics: list[str]  # those to show

    @classmethod
    def load(cls, paths: str | list[str], methods: Methods, focus: dict[str, Any]) -> "Results":
        rows = read_results(*([paths] if isinstance(paths, str) else paths))
        return cls(rows, {method["name"]: method for method in methods}, **focus)

    @property
    def metric(self) -> str:
        """The one to show where there is room for one."""
        return "f_score" if "f_score" in self.metrics else self.metrics[0]

    def where(self, **values: Any) -> "Results":
        rows = self.rows
        for column, value in values.items():
            rows = rows[rows[column].isin(value if isinstance(value, list) else [value])]
        return replace(self, rows=rows)

    def main(self) -> "Results":
        return self.where(scenario=self.scenario, **self.point)

    def along(self, key: str) -> "Results":
        """The main scenario, with only this key of the sweep left to vary."""
        others = {other: value for other, value in self.point.items() if other != key}
        return self.where(scenario=self.scenario, **others)

    def of_kind(self, *kinds: str) -> "Results":
        return self.where(method=[name for name, m in self.methods.items() if m["kind"] in kinds])

    def without_ablations(self) -> "Results":
        others = self.of_kind("gin-sd", "baseline", "reference", "posterior", "user")
        return others if len(others.rows) else self

    def values(self, column: str) -> list[Any]:
        """The distinct values, in the config's order."""
        present = list(self.rows[column].unique())
        return [name for name in self.methods if name in present] if column == "method" else present

    def headline_deltas(self) -> list[float]:
        """The paper's two levels, as far as they were run; else the highest that was."""
        deltas = sorted(self.values("delta"))
        return [delta for delta in deltas if delta in HEADLINE_DELTAS] or deltas[-1:]

    def at_headline_delta(self) -> "Results":
        return self.where(delta=self.headline_deltas()[-1:])

    def label(self, method: str) -> str:
        return str(self.methods[method]["label"])

    def marked_label(self, method: str) -> str:
        return self.label(method) + "†" * self.methods[method]["approximate"]

    def describe(self, metric: str) -> str:
        """What these rows show of the metric: each setting that they all share."""
        shared = {c: self.values(c)[0] for c in self.rows.columns if len(self.values(c)) == 1}
        text = METRICS[metric].label
        text += f" in the scenario {shared['scenario']}" if "scenario" in shared else ""
        text += f" at δ = {shared['delta']:g}" if "delta" in shared else ""
        for key in swept_columns(self.rows):
            text += f", with {key} = {shared[key]}" if key in shared else ""
        if "decision" in shared and METRICS[metric].reads == "decision":
            text += f", under {DECISIONS[shared['decision']]}"
        return text


def decisions_for(metric: str) -> list[str]:
    """A metric of the ranking is the same under both."""
    return list(DECISIONS) if METRICS[metric].reads == "decision" else ["tuned"]


def with_interval(metric: str) -> list[str]:
    return [metric, f"{metric}_low", f"{metric}_high"]


def pooled(rows: pd.DataFrame, metric: str) -> Estimate:
    """The mean of these rows of metrics.csv, each from a dataset of its own."""
    return pool([Estimate(*row) for row in rows[with_interval(metric)].to_numpy()])
