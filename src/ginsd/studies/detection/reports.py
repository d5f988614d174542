"""Which tables and figures the config calls for, and what those are about."""

from functools import cached_property
from typing import Any

from ginsd.detection.registry import METHODS
from ginsd.pipeline.study import Study
from ginsd.studies.detection.conditions import Condition
from ginsd.studies.detection.grid import Cell, Grid
from ginsd.studies.detection.sweep import Point


class Reports:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.config = grid, grid.config

    @property
    def main_scenario(self) -> str:
        """The one that the main tables, figures and claims are about."""
        return "paper" if "paper" in self.config.scenarios else self.config.scenarios[0]

    @cached_property
    def main_point(self) -> Point:
        """Of each swept key, the value that the config has without the sweep; else the first."""
        grid, point = self.grid, []
        for key, values in self.config.sweep.items():
            own = [v for v in values if grid.scores_at(((key, v),)) == grid.scores_at(())]
            point.append((key, (own or values)[0]))
        if Condition(self.main_scenario, tuple(point)) in self._conditions:
            return tuple(point)
        return next(s.point for s in self._conditions if s.scenario == self.main_scenario)

    @property
    def main_cells(self) -> list[Cell]:
        main = Condition(self.main_scenario, self.main_point)
        return [cell for cell in self.grid.cells if self.grid.condition(cell) == main]

    @property
    def calibrated_cells(self) -> list[Cell]:
        cells = self.grid.cells_at(self.main_point) if "posterior" in self.grid.methods else []
        return [cell for cell in cells if cell.delta != "0"]

    def pictured(self) -> tuple[Cell, list[str]]:
        """The cell and methods of the snapshot figure: the first dataset, at δ nearest 0.2."""
        cell = min(self.main_cells, key=lambda cell: abs(float(cell.delta) - 0.2))
        methods = self.grid.methods_in(cell)
        return cell, [m for m in ("gin-sd", "lpsi", "posterior") if m in methods] or methods[:3]

    def methods(self) -> list[dict[str, Any]]:
        """What tables and figures say of each."""
        shown = []
        for name in self.grid.methods:
            method = self.grid.method(name, self.main_cells[0])
            shown.append(
                {"name": name, "label": method.label, "kind": method.kind, "times": method.times}
                | {"own": name not in METHODS, "random": method.declaration.random}
                | {"approximate": method.declaration.approximate}
            )
        return shown

    def focus(self) -> dict[str, Any]:
        """The scenario, the point of the sweep and the metrics that are shown first."""
        point = self.grid.swept(self.main_cells[0])
        return {"scenario": self.main_scenario, "point": point, "metrics": self.config.metrics}

    def cell_index(self) -> list[dict[str, Any]]:
        """For each cell, where its snapshots are in the results folder, and how to mask them."""

        def source(cell: Cell) -> dict[str, Any]:
            files = {"graph": self.config.graph_file(cell.dataset)}
            files["cascades"] = self.grid.cascades_file(cell)
            within = {k: file.removeprefix(f"{self.grid.folder}/") for k, file in files.items()}
            return within | {"mask": self.grid.mask(cell)}

        return [
            {"dataset": cell.dataset, "scenario": self.grid.condition(cell).scenario}
            | {"delta": float(cell.delta), "sweep": dict(self.grid.condition(cell).point)}
            | {"training": source(self.grid.training_cell(cell)), "test": source(cell)}
            for cell in self.grid.cells
        ]

    # Each name is a function in tables.py or figures.py, beside whether this config makes it.

    @property
    def _both(self) -> dict[str, bool]:
        return {
            "comparison": True,
            "ablation": any(method.kind == "ablation" for method in self.grid.methods.values()),
            "scenarios": len(self.config.scenarios) > 1,
            "sweep": bool(self.config.sweep),
        }

    @property
    def score_tables(self) -> dict[str, bool]:
        return self._both | {"hidden": any(cell.delta != "0" for cell in self.main_cells)}

    @property
    def score_figures(self) -> dict[str, bool]:
        return self._both | {"delta": True, "delta-tuned": True, "cost": True}

    @cached_property
    def study(self) -> Study:
        config, methods, calibrated = self.config, self.grid.methods, bool(self.calibrated_cells)
        cells = self.grid.cells_and_their_training
        datasets = list(dict.fromkeys([*config.datasets, *sorted(c.dataset for c in cells)]))
        imported = sorted({c[:2] for c in cells if config.snapshot_file(c.dataset)})
        return Study(
            name="detection",
            folder=config.folder,
            tables={
                "datasets": True,
                **self.score_tables,
                "differences": len(methods) > 1 and any(name not in METHODS for name in methods),
                "published": bool(config.published.results),
                "calibration": calibrated,
            },
            figures={"snapshot": True, **self.score_figures, "calibration": calibrated},
            files=dict.fromkeys(["metrics.csv", "cells.json", "claims/detection.md"], True)
            | {"calibration.csv": calibrated},
            graphs=[config.graph_file(name) for name in datasets],
            settings=[
                config.model_dump(exclude={"data_dir", "containment", "observed"}),
                [config.graph_source(name) for name in datasets],
                [self.grid.spreading(*place) for place in imported],
            ],
            detectors=[method.import_path for method in methods.values()],
        )

    @cached_property
    def _conditions(self) -> list[Condition]:
        return [self.grid.condition(cell) for cell in self.grid.cells]
