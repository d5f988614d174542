"""Which detection jobs the config calls for, where their files go, and the params of each."""

from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

from ginsd.errors import GinsdError
from ginsd.pipeline.config import format_level
from ginsd.pipeline.study import Study
from ginsd.studies.config import Config

_TIME_SETTINGS = {"times", "time_noise"}
_MASK_SETTINGS = {"hide_sources", "parents"} | _TIME_SETTINGS


class Cell(NamedTuple):
    dataset: str
    scenario: str
    delta: str  # as in paths


class Grid:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.folder = config.folder
        self.method = cache(config.method)
        self.methods = {name: config.method(name) for name in config.methods}
        for scenario in config.scenarios:
            if not any(cell.scenario == scenario for cell in self.cells):
                raise GinsdError(
                    f"the scenario {scenario} has nothing to run: it skips every dataset, "
                    "no method can run in it, or it hides the sources and no δ is above their share"
                )

    @cached_property
    def cells(self) -> list[Cell]:
        config, cells = self.config, []
        for dataset, name, delta in product(config.datasets, config.scenarios, config.deltas):
            scenario = config.all_scenarios[name]
            too_few_hidden = scenario.hide_sources and delta <= config.simulation.source_share
            if dataset not in scenario.skip and not too_few_hidden and self.methods_in(name):
                cells.append(Cell(dataset, name, format_level(delta)))
        return cells

    def methods_in(self, scenario: str) -> list[str]:
        has_times = self.config.all_scenarios[scenario].times
        return [name for name, m in self.methods.items() if has_times or m.times != "needs"]

    def runs(self, cell: Cell) -> list[tuple[str, int]]:
        """Each method and repeat. Only methods that draw random numbers are repeated."""
        return [
            (name, repeat)
            for name in self.methods_in(cell.scenario)
            for repeat in range(self.config.repeats if self.methods[name].declaration.random else 1)
        ]

    @property
    def main_scenario(self) -> str:
        """The one that the main tables, figures and claims are about."""
        return "paper" if "paper" in self.config.scenarios else self.config.scenarios[0]

    @property
    def main_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.scenario == self.main_scenario]

    @property
    def calibrated_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.delta != "0" and "posterior" in self.methods]

    def pictured(self) -> tuple[Cell, list[str]]:
        """The cell and methods of the snapshot figure: the first dataset, at δ nearest 0.2."""
        cell = min(self.main_cells, key=lambda cell: abs(float(cell.delta) - 0.2))
        methods = self.methods_in(cell.scenario)
        return cell, [m for m in ("gin-sd", "lpsi", "posterior") if m in methods] or methods[:3]

    # Reports, and whether this config makes each.

    @property
    def score_tables(self) -> dict[str, bool]:
        """Each is the function of that name in tables.py."""
        return {
            "comparison": True,
            "ablation": any(method.kind == "ablation" for method in self.methods.values()),
            "scenarios": len(self.config.scenarios) > 1,
        }

    @property
    def score_figures(self) -> dict[str, bool]:
        """Each is the function of that name in figures.py."""
        return self.score_tables | {"delta": True, "delta-tuned": True, "cost": True}

    @cached_property
    def study(self) -> Study:
        config, calibrated = self.config, bool(self.calibrated_cells)
        methods = self.methods.values()
        return Study(
            name="detection",
            folder=self.folder,
            tables={"datasets": True, **self.score_tables, "calibration": calibrated},
            figures={"snapshot": True, **self.score_figures, "calibration": calibrated},
            files={"metrics.csv": True, "claims/detection.md": True, "calibration.csv": calibrated},
            graphs=[config.graph_file(name) for name in config.datasets],
            settings=[
                config.model_dump(exclude={"data_dir", "containment", "observed"}),
                [config.graph_source(name) for name in config.datasets],
            ],
            detectors=[method.import_path for method in methods],
        )

    # Files. Scenarios that differ only in what a job never sees share that job.

    def cascades_file(self, dataset: str, scenario: str) -> str:
        scenario = self._first_alike(scenario, _MASK_SETTINGS)
        return f"{self.folder}/cascades/{dataset}/{scenario}.safetensors"

    def features_files(self, cell: Cell, name: str) -> list[str]:
        """One file, or none if the method stores no features."""
        method = self.method(name, cell.dataset)
        wanted = method.feature_parameters
        if wanted is None:
            return []
        if method.base and self.method(method.base, cell.dataset).feature_parameters == wanted:
            return self.features_files(cell, method.base)
        # Our own features come from the states alone.
        unseen = _TIME_SETTINGS | {"parents"} if method.built_in else set()
        shared = cell._replace(scenario=self._first_alike(cell.scenario, unseen))
        return [f"{self.folder}/features/{'/'.join(shared)}/{name}.safetensors"]

    def scores_file(self, cell: Cell, name: str, repeat: int = 0) -> str:
        shared = self._scored_in(cell, name)
        return f"{self.folder}/scores/{'/'.join(shared)}/{name}/{repeat}.safetensors"

    def snapshots_file(self, cell: Cell) -> str:
        return f"{self.folder}/snapshots/{'/'.join(cell)}.csv"

    # Params: plain values, and only those that a job uses, so that an edit reruns no other job.

    def spreading(self, scenario: str) -> dict[str, Any]:
        """The arguments of `draw_cascade`."""
        theta = self.config.all_scenarios[scenario].theta
        return self.config.simulation.spreading | ({"theta": theta} if theta else {})

    def sample(self, dataset: str) -> dict[str, Any]:
        """How many cascades are drawn, and how they are split."""
        simulation, own = self.config.simulation, self.config.graphs.get(dataset)
        shares = simulation.model_dump(include={"test_share", "validation_share"})
        return {"snapshots": (own and own.snapshots) or simulation.snapshots, **shares}

    def mask(self, cell: Cell) -> dict[str, Any]:
        """The arguments of `observe` in this cell."""
        scenario = self.config.all_scenarios[cell.scenario]
        return {"delta": float(cell.delta), **scenario.model_dump(include=_MASK_SETTINGS)}

    def parameters(self, name: str, dataset: str) -> dict[str, Any]:
        return dict(sorted(self.method(name, dataset).defaults.items()))

    def run(self, cell: Cell, name: str, repeat: int = 0) -> dict[str, Any]:
        """What `scores_file` must say of itself."""
        return {
            "method": name,
            "repeat": repeat,
            "parameters": self.parameters(name, cell.dataset),
            "mask": self.mask(self._scored_in(cell, name)),
        }

    def shown_methods(self) -> list[dict[str, Any]]:
        """What tables and figures say of each method."""
        return [
            {"name": name, "label": method.label, "kind": method.kind, "times": method.times}
            | {"approximate": method.declaration.approximate}
            for name, method in self.methods.items()
        ]

    def _scored_in(self, cell: Cell, name: str) -> Cell:
        method = self.method(name, cell.dataset)
        unseen = set() if method.declaration.parents else {"parents"}
        unseen |= _TIME_SETTINGS if method.times == "ignores" else set()
        return cell._replace(scenario=self._first_alike(cell.scenario, unseen))

    def _first_alike(self, scenario: str, unseen: set[str]) -> str:
        seen = {
            name: definition.model_dump(exclude=unseen | {"skip"})
            for name, definition in self.config.all_scenarios.items()
        }
        return next(name for name in seen if seen[name] == seen[scenario])
