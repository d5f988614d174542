"""metrics.csv, and what tables and figures need to know about its methods."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ginsd.pipeline.results import read_results

DECISIONS = {
    "own": "each method's own decision rule",
    "tuned": "a threshold tuned on validation snapshots",
}
HEADLINE_DELTAS = (0.1, 0.2)


@dataclass(frozen=True)
class Results:
    rows: pd.DataFrame
    methods: dict[str, dict[str, Any]]  # in the config's order: label, kind, times, approximate

    @classmethod
    def load(cls, paths: str | list[str], methods: list[dict[str, Any]]) -> "Results":
        rows = read_results(*([paths] if isinstance(paths, str) else paths))
        return cls(rows, {method["name"]: method for method in methods})

    def where(self, **values: Any) -> "Results":
        rows = self.rows
        for column, value in values.items():
            rows = rows[rows[column].isin(value if isinstance(value, list) else [value])]
        return Results(rows, self.methods)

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
        return self.where(delta=self.headline_deltas()[-1])

    def label(self, method: str) -> str:
        return str(self.methods[method]["label"])

    def marked_label(self, method: str) -> str:
        facts = self.methods[method]
        return self.label(method) + "†" * facts["approximate"]
