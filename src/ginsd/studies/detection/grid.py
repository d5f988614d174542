"""Which jobs the config calls for, where their files go, and the settings of each."""

from dataclasses import asdict
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from ginsd.detection.registry import Method
from ginsd.errors import GinsdError
from ginsd.pipeline.datasets import DATASETS
from ginsd.pipeline.digests import file_digest
from ginsd.pipeline.jobs import call
from ginsd.studies.config import Config

_TIME_SETTINGS = {"times", "time_noise"}
_MASK_SETTINGS = {"hide_sources", "parents"} | _TIME_SETTINGS


class Cell(NamedTuple):
    dataset: str
    scenario: str
    delta: str  # as in paths


def format_delta(delta: float) -> str:
    return f"{delta:.6f}".rstrip("0").rstrip(".")


class Grid:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.folder = f"results/{config.name}"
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
                cells.append(Cell(dataset, name, format_delta(delta)))
        return cells

    def methods_in(self, scenario: str) -> list[str]:
        has_times = self.config.all_scenarios[scenario].times
        return [name for name, m in self.methods.items() if has_times or m.times != "needs"]

    def runs(self, cell: Cell) -> list[tuple[str, int]]:
        """Each method and repeat. Only methods that draw random numbers are repeated."""
        return [
            (name, repeat)
            for name in self.methods_in(cell.scenario)
            for repeat in range(self.config.repeats if self._is_random(name) else 1)
        ]

    def main_cells(self) -> list[Cell]:
        """Those of the paper's scenario, or else of the first."""
        scenarios = self.config.scenarios
        main = "paper" if "paper" in scenarios else scenarios[0]
        return [cell for cell in self.cells if cell.scenario == main]

    def pictured(self) -> tuple[Cell, list[str]]:
        """The cell and methods of the snapshot figure: the first dataset, at δ nearest 0.2."""
        cell = min(self.main_cells(), key=lambda cell: abs(float(cell.delta) - 0.2))
        methods = self.methods_in(cell.scenario)
        return cell, [m for m in ("gin-sd", "lpsi", "posterior") if m in methods] or methods[:3]

    def edges(self, dataset: str) -> int:
        """Roughly, without reading the graph."""
        if dataset in DATASETS:
            return DATASETS[dataset].edges
        path = self._path(dataset)
        return path.stat().st_size // (3 if path.suffix in (".gz", ".zip", ".bz2", ".xz") else 8)

    # Files. Scenarios that differ only in what a job never sees share that job.

    def graph_file(self, dataset: str) -> str:
        return f"{self.folder}/graphs/{dataset}.safetensors"

    def cascades_file(self, dataset: str, scenario: str) -> str:
        scenario = self._first_alike(scenario, _MASK_SETTINGS)
        return f"{self.folder}/cascades/{dataset}/{scenario}.safetensors"

    def features_files(self, cell: Cell, name: str) -> list[str]:
        """One file, or none if the method stores no features."""
        method = self.config.method(name, cell.dataset)
        wanted = _preparer_parameters(method)
        if not method.preparer or (method.kind != "user" and not any(wanted.values())):
            return []
        if (
            method.base
            and _preparer_parameters(self.config.method(method.base, cell.dataset)) == wanted
        ):
            return self.features_files(cell, method.base)
        unseen = set() if method.kind == "user" else _TIME_SETTINGS | {"parents"}
        shared = cell._replace(scenario=self._first_alike(cell.scenario, unseen))
        return [f"{self.folder}/features/{'/'.join(shared)}/{name}.safetensors"]

    def scores_file(self, cell: Cell, name: str, repeat: int = 0) -> str:
        method = self.config.method(name, cell.dataset)
        unseen = set() if method.kind in ("posterior", "user") else {"parents"}
        unseen |= _TIME_SETTINGS if method.times == "ignores" else set()
        shared = cell._replace(scenario=self._first_alike(cell.scenario, unseen))
        return f"{self.folder}/scores/{'/'.join(shared)}/{name}/{repeat}.safetensors"

    def snapshots_file(self, cell: Cell) -> str:
        return f"{self.folder}/snapshots/{'/'.join(cell)}.csv"

    # Each job's call: its own settings and nothing else, so that an edit reruns no other job.

    def graph_call(self, dataset: str) -> str:
        if dataset in DATASETS:
            return call(
                "pipeline.graphs:store_built_in", {"name": dataset, **asdict(DATASETS[dataset])}
            )
        entry = self.config.graphs[dataset].model_dump(exclude={"snapshots"})
        # By content: a file that is copied into place may well carry an older date.
        settings = {**entry, "name": dataset, "sha256": file_digest(self._path(dataset))}
        return call("pipeline.graphs:store_own", settings)

    def simulate_call(self, dataset: str, scenario: str) -> str:
        settings = self.config.simulation.model_dump()
        settings["theta"] = self.config.all_scenarios[scenario].theta or settings["theta"]
        if dataset in self.config.graphs:
            settings["snapshots"] = self.config.graphs[dataset].snapshots or settings["snapshots"]
        seeding = {"seed": self.config.seed, "dataset": dataset}
        return call("studies.detection.simulate:simulate", settings | seeding)

    def features_call(self, cell: Cell, name: str) -> str:
        method = self.config.method(name, cell.dataset)
        settings = {
            "mask": self.mask(cell),
            "preparer": method.preparer,
            "parameters": _preparer_parameters(method),
        }
        return call("studies.detection.features:prepare", settings, [str(method.preparer)])

    def detect_call(self, cell: Cell, name: str, repeat: int) -> str:
        method = self.config.method(name, cell.dataset)
        settings = {
            "mask": self.mask(cell),
            "method": name,
            "import_path": method.import_path,
            "parameters": method.defaults,
            "repeat": repeat,
        }
        return call("studies.detection.detect:detect", settings, [method.import_path])

    def evaluate_call(self, cell: Cell) -> str:
        settings = {"mask": self.mask(cell), "dataset": cell.dataset, "scenario": cell.scenario}
        return call("studies.detection.evaluate:evaluate", settings)

    def report_call(self, function: str, **settings: Any) -> str:
        methods = [
            {"name": name}
            | {key: getattr(method, key) for key in ("label", "kind", "times", "approximate")}
            for name, method in self.methods.items()
        ]
        return call(f"studies.detection.{function}", {"methods": methods, **settings})

    def mask(self, cell: Cell) -> dict[str, Any]:
        """The arguments of `observe` in this cell."""
        scenario = self.config.all_scenarios[cell.scenario]
        return {"delta": float(cell.delta), **scenario.model_dump(include=_MASK_SETTINGS)}

    def _is_random(self, name: str) -> bool:
        method = self.methods[name]
        return method.is_network or (method.kind == "user" and method.learns)

    def _path(self, dataset: str) -> Path:
        return Path(str(self.config.graphs[dataset].path)).expanduser()

    def _first_alike(self, scenario: str, unseen: set[str]) -> str:
        seen = {
            name: definition.model_dump(exclude=unseen | {"skip"})
            for name, definition in self.config.all_scenarios.items()
        }
        return next(name for name in seen if seen[name] == seen[scenario])


def _preparer_parameters(method: Method) -> dict[str, Any]:
    return {name: method.defaults[name] for name in method.preparer_parameters}
