"""The config file as a whole, checked before any job runs."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationError, field_validator, model_validator

from ginsd.detection.registry import METHODS, TRAINING, Method, checked_parameters
from ginsd.errors import GinsdError, unknown_name
from ginsd.pipeline.datasets import DATASETS
from ginsd.studies.containment.settings import Containment
from ginsd.studies.detection.methods import resolve_method
from ginsd.studies.detection.settings import (
    NAME_PATTERN,
    SCENARIOS,
    DetectorEntry,
    GraphEntry,
    Name,
    Scenario,
    Section,
    Simulation,
)
from ginsd.studies.observed.settings import Observed

Names = Annotated[
    list[Name], Field(min_length=1), AfterValidator(lambda names: list(dict.fromkeys(names)))
]
Deltas = Annotated[
    list[Annotated[float, Field(ge=0, lt=1)]],
    Field(min_length=1),
    AfterValidator(lambda deltas: sorted({round(delta, 6) + 0.0 for delta in deltas})),
]


class Config(Section):
    name: Name = "paper"
    """Results go to results/<name>."""
    seed: int = 0
    data_dir: str = "data"
    """Where datasets are looked for, and downloaded to."""
    datasets: Names
    deltas: Deltas
    """Shares of incomplete nodes."""
    scenarios: Names = Field(default=["paper"])
    methods: Names
    repeats: int = Field(1, ge=1, le=100)
    """How many times each network is trained, under different seeds."""
    simulation: Simulation = Field(default_factory=Simulation)
    training: dict[str, Any] = Field(default_factory=dict)
    """Parameters that all networks share."""
    detectors: dict[Name, DetectorEntry] = Field(default_factory=dict)
    """Parameters of built-in methods, variants of them, and methods of your own."""
    containment: Containment = Field(default_factory=Containment)
    """The experiments on whom to tell the truth first."""
    graphs: dict[Name, GraphEntry] = Field(default_factory=dict)
    """Graphs of your own."""
    scenario_definitions: dict[Name, Scenario] = Field(default_factory=dict)
    """Scenarios of your own, or replacements for built-in ones."""
    observed: Observed = Field(default_factory=Observed)
    """Cascades that really happened, in which to find the first user."""

    @property
    def all_scenarios(self) -> dict[str, Scenario]:
        return SCENARIOS | self.scenario_definitions

    def method(self, name: str, dataset: str = "") -> Method:
        return resolve_method(name, self.detectors, self.training, dataset)

    def check_dataset(self, name: str) -> None:
        if name not in DATASETS and name not in self.graphs:
            raise unknown_name("dataset", name, [*DATASETS, *self.graphs])
        path = self.graphs[name].path if name in self.graphs else None
        if path and not Path(path).expanduser().is_file():
            raise GinsdError(f"graphs.{name}.path: there is no file {path}")

    @field_validator("training")
    @classmethod
    def _training_parameters(cls, given: dict[str, Any]) -> dict[str, Any]:
        return checked_parameters(TRAINING, given)

    @model_validator(mode="after")
    def _names_are_defined(self) -> Self:
        for name, graph in self.graphs.items():
            if name in DATASETS and graph.model_fields_set - {"snapshots"}:
                raise GinsdError(f"graphs.{name} is built in: give your own graph another name")
            if name not in DATASETS and not graph.path:
                raise GinsdError(f"graphs.{name} needs a path")
        for name in [*self.datasets, *(self.containment.datasets or [])]:
            self.check_dataset(name)
        for name in self.scenarios:
            if name not in self.all_scenarios:
                raise unknown_name("scenario", name, self.all_scenarios)
        for name, entry in self.detectors.items():
            try:
                self.method(name)
                for dataset in entry.per_dataset:
                    self.check_dataset(dataset)
                    self.method(name, dataset)
            except GinsdError as error:
                raise GinsdError(f"detectors.{name}: {error}") from error
        for name in self.methods:
            if name not in METHODS:
                self.method(name)
        return self


def load_config(given: Mapping[str, Any]) -> Config:
    try:
        return Config.model_validate(dict(given))
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            place = ".".join(map(str, problem["loc"]))
            text = problem["msg"].removeprefix("Value error, ")
            if NAME_PATTERN in text:
                text = "names become folders, so use only A-Z, a-z, 0-9 and . _ -"
            if problem["type"] not in ("value_error", "missing"):
                text += f", not {problem['input']!r}"
            problems.append(f"{place}: {text}" if place else text)
        raise GinsdError("the config is not valid:\n  " + "\n  ".join(problems)) from None


if __name__ == "__main__":
    print(json.dumps(Config.model_json_schema(), indent=2, ensure_ascii=False))
