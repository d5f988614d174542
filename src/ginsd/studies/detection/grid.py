"""Which detection jobs the config calls for, where their files go, and the params of each."""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

from ginsd.detection.method import Method
from ginsd.errors import GinsdError
from ginsd.pipeline.config import format_level
from ginsd.pipeline.digests import file_digest
from ginsd.studies.config import Config
from ginsd.studies.detection.conditions import Condition, Conditions
from ginsd.studies.detection.sweep import Point, points

_ON_TIMES = frozenset({"times", "time_noise", "lag", "resolution", "undated"})


class Cell(NamedTuple):
    """As in paths."""

    dataset: str
    scenario: str  # a `Condition`
    delta: str


class Grid:
    def __init__(self, config: Config) -> None:
        self.config, self.folder, self.conditions = config, config.folder, Conditions(config)
        self._method = cache(self._resolve_method)
        self._scored_in = cache(self._find_scored_in)
        self._file_digest = cache(file_digest)
        self.methods = {name: config.method(name) for name in config.methods}
        for scenario in config.scenarios:
            if not any(self.condition(cell).scenario == scenario for cell in self.cells):
                raise GinsdError(
                    f"the scenario {scenario} has nothing to run: it skips every dataset, no "
                    "method can run in it, it hides the sources and no δ is above their share, or "
                    "it changes a spread that comes from a `snapshot_file`"
                )
        for key, values in config.sweep.items():
            if len(values) > 1 and len({self.scores_at(((key, v),)) for v in values}) == 1:
                raise GinsdError(f"sweep: {key} has no effect on any method or scenario that runs")

    @cached_property
    def cells(self) -> list[Cell]:
        return [cell for point in points(self.config.sweep) for cell in self.cells_at(point)]

    @property
    def cells_and_their_training(self) -> set[Cell]:
        return {*self.cells, *map(self.training_cell, self.cells)}

    def cells_at(self, point: Point) -> list[Cell]:
        config = self.config
        every = product(config.datasets, config.scenarios, map(format_level, config.deltas))
        cells = (
            Cell(dataset, str(Condition(name, point)), delta) for dataset, name, delta in every
        )
        return [cell for cell in cells if self._can_run(cell)]

    def scores_at(self, point: Point) -> frozenset[str]:
        """The files of the runs at this point, if its keys are enough to make it valid."""
        try:
            cells = self.cells_at(point)
        except GinsdError:
            return frozenset({str(point)})
        return frozenset(self.scores_file(c, name) for c in cells for name in self.methods_in(c))

    def condition(self, cell: Cell) -> Condition:
        return self.conditions[cell.scenario]

    def training_cell(self, cell: Cell) -> Cell:
        """Where its training and validation snapshots come from."""
        condition = self.condition(cell)
        train = self.conditions.scenario_of(condition).train
        if train is None:
            return cell
        delta = cell.delta if train.delta is None else format_level(train.delta)
        return Cell(train.dataset or cell.dataset, str(condition._replace(training=True)), delta)

    def method(self, name: str, cell: Cell) -> Method:
        return self._method(name, cell.dataset, self.condition(cell).point)

    def methods_in(self, cell: Cell) -> list[str]:
        trained_in = self.training_cell(cell)
        has_times = self.mask(cell)["times"] and self.mask(trained_in)["times"]
        return [
            name
            for name, method in self.methods.items()
            if (has_times or method.times != "needs")
            and (trained_in.dataset == cell.dataset or not method.declaration.one_graph)
        ]

    def runs(self, cell: Cell) -> list[tuple[str, int]]:
        """Each method and repeat. Only methods that draw random numbers are repeated."""
        return [
            (name, repeat)
            for name in self.methods_in(cell)
            for repeat in range(self.config.repeats if self.methods[name].declaration.random else 1)
        ]

    # Files. Conditions that differ only in what a job never sees share that job.

    def cascades_file(self, cell: Cell) -> str:
        shared = self._first_alike(cell, self._cascades_facts)
        stage = "imported" if self.config.snapshot_file(cell.dataset) else "cascades"
        return f"{self.folder}/{stage}/{cell.dataset}/{shared.scenario}.safetensors"

    def features_files(self, cell: Cell, name: str, trained_for: Cell | None = None) -> list[str]:
        """One file, or none if the method stores no features."""
        method = self.method(name, trained_for or cell)
        wanted = method.feature_parameters
        if wanted is None:
            return []
        if wanted != self.method(name, cell).feature_parameters:
            return []  # its `per_dataset` is another on the training graph, so it makes its own
        if method.base and self.method(method.base, cell).feature_parameters == wanted:
            return self.features_files(cell, method.base)
        # Our own features come from the states alone.
        unseen = _ON_TIMES | {"parents"} if method.built_in else frozenset()
        shared = self._first_alike(
            cell, lambda c: (self._seen(c, unseen), self.method(name, c).feature_parameters)
        )
        return [f"{self.folder}/features/{'/'.join(shared)}/{name}.safetensors"]

    def scores_file(self, cell: Cell, name: str, repeat: int = 0) -> str:
        shared = self._scored_in(cell, name)
        return f"{self.folder}/scores/{'/'.join(shared)}/{name}/{repeat}.safetensors"

    def snapshots_file(self, cell: Cell) -> str:
        return f"{self.folder}/snapshots/{'/'.join(cell)}.csv"

    # Params: plain values, and only those that a job uses, so that an edit reruns no other job.

    def spreading(self, dataset: str, scenario: str) -> dict[str, Any]:
        """The arguments of `draw_cascade`; or where imported snapshots lie, and their checksum."""
        if file := self.config.snapshot_file(dataset):
            return {"file": file, "sha256": self._file_digest(file)}
        try:
            return self.conditions.spreading(dataset, self.conditions[scenario]).in_effect
        except GinsdError as error:
            raise GinsdError(f"in the scenario {scenario} on {dataset}, {error}") from None

    def sample(self, dataset: str, scenario: str) -> dict[str, Any]:
        return self.conditions.sample(dataset, self.conditions[scenario])

    def mask(self, cell: Cell) -> dict[str, Any]:
        """What the observer sees in this cell."""
        return {"delta": float(cell.delta), **self.conditions.evidence(self.condition(cell))}

    def shows_times(self, dataset: str) -> bool:
        cells = self.cells_and_their_training
        return any(self.mask(cell)["times"] for cell in cells if cell.dataset == dataset)

    def parameters(self, name: str, cell: Cell) -> dict[str, Any]:
        return dict(sorted(self.method(name, cell).defaults.items()))

    def swept(self, cell: Cell) -> dict[str, str]:
        """The sweep's columns."""
        return {key: str(value) for key, value in self.condition(cell).point}

    def run(self, cell: Cell, name: str, repeat: int = 0) -> dict[str, Any]:
        """What `scores_file` must say of itself."""
        shared = self._scored_in(cell, name)
        taught = self.training_cell(shared)
        return {
            "method": name,
            "repeat": repeat,
            "parameters": self.parameters(name, shared),
            "mask": self.mask(shared),
            "training": {
                "dataset": taught.dataset,
                "simulation": self.spreading(taught.dataset, taught.scenario),
                "mask": self.mask(taught),
            },
        }

    def _resolve_method(self, name: str, dataset: str, point: Point) -> Method:
        return self.conditions.config_at(point).method(name, dataset)

    def _can_run(self, cell: Cell) -> bool:
        if cell.dataset in self.conditions.scenario_of(self.condition(cell)).skip:
            return False
        for part in (self.training_cell(cell), cell):
            imported = self.config.snapshot_file(part.dataset)
            if imported and self.conditions.changes_spreading(self.condition(part)):
                return False
            share = self.spreading(part.dataset, part.scenario).get("source_share", 0)
            if self.mask(part)["hide_sources"] and float(part.delta) <= share:
                return False
        return bool(self.methods_in(cell))

    def _find_scored_in(self, cell: Cell, name: str) -> Cell:
        method = self.method(name, cell)
        unseen = frozenset() if method.declaration.parents else frozenset({"parents"})
        unseen |= _ON_TIMES if method.times == "ignores" else frozenset()

        def facts(c: Cell) -> tuple[Any, ...]:
            taught = self._seen(self.training_cell(c), unseen)
            return self.parameters(name, c), self._seen(c, unseen), taught

        return self._first_alike(cell, facts)

    def _cascades_facts(self, cell: Cell) -> tuple[Any, ...]:
        place = cell.dataset, cell.scenario
        return cell.dataset, self.spreading(*place), self.sample(*place)

    def _seen(self, cell: Cell, unseen: frozenset[str]) -> tuple[Any, ...]:
        mask = {key: value for key, value in self.mask(cell).items() if key not in unseen}
        return self._cascades_facts(cell), mask

    def _first_alike(self, cell: Cell, facts: Callable[[Cell], Any]) -> Cell:
        def under(condition: Condition) -> Cell:
            return cell._replace(scenario=str(condition))

        return under(self.conditions.first_alike(self.condition(cell), lambda s: facts(under(s))))
