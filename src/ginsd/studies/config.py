"""The config file as a whole, checked before any job runs."""

import json
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from ginsd.detection.method import Method
from ginsd.detection.networks.detector import TRAINING
from ginsd.detection.parameters import checked_parameters
from ginsd.errors import GinsdError, unknown_name
from ginsd.pipeline.config import DISTINCT, SOME, Levels, Name, Names, RunSettings
from ginsd.studies.containment.settings import Containment
from ginsd.studies.detection.methods import check_can_run, resolve_method
from ginsd.studies.detection.settings import (
    SCENARIOS,
    DetectorEntry,
    MetricName,
    Published,
    Scenario,
    Simulation,
)
from ginsd.studies.detection.sweep import Point, Sweep, with_values
from ginsd.studies.observed.settings import Observed


class Config(RunSettings):
    """The keys that all studies share, and those of each."""

    deltas: Levels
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
    scenario_definitions: dict[Name, Scenario] = Field(default_factory=dict)
    """Scenarios of your own, or replacements for built-in ones."""
    observed: Observed = Field(default_factory=Observed)
    """Cascades that really happened, in which to find the first user."""
    metrics: Annotated[list[MetricName], SOME, DISTINCT] = Field(default=["accuracy", "f_score"])
    """Those that the tables show. Figures show the F-score if it is among them, else the first."""
    sweep: Sweep = Field(default_factory=dict)
    """Values to try for a setting, named by its dotted path. Every combination runs."""
    published: Published = Field(default_factory=Published)

    @property
    def all_scenarios(self) -> dict[str, Scenario]:
        return SCENARIOS | self.scenario_definitions

    def method(self, name: str, dataset: str = "") -> Method:
        return resolve_method(name, self.detectors, self.training, dataset)

    def at(self, point: Point) -> Self:
        """This config, with the values of one point of the sweep."""
        keys = self.model_dump(by_alias=True, exclude_unset=True, exclude={"sweep"})
        keys["scenario_definitions"] = {n: s.model_dump() for n, s in self.all_scenarios.items()}
        try:
            return self.checked(with_values(keys, point))
        except GinsdError as error:
            values = ", ".join(f"{key} = {value}" for key, value in point)
            raise GinsdError(f"sweep: with {values}, {error}") from None

    @field_validator("training")
    @classmethod
    def _training_parameters(cls, given: dict[str, Any]) -> dict[str, Any]:
        return checked_parameters(TRAINING, given)

    @model_validator(mode="after")
    def _names_are_defined(self) -> Self:
        for name in [*(self.containment.datasets or []), *self.simulation.per_dataset]:
            self.check_dataset(name)
        for name in self.scenarios:
            if name not in self.all_scenarios:
                raise unknown_name("scenario", name, self.all_scenarios)
            if (train := self.all_scenarios[name].train) and train.dataset:
                self.check_dataset(train.dataset)
        for columns in self.published.results.values():
            for name in {dataset for column in columns.values() for dataset in column}:
                self.check_dataset(name)
        for name, entry in self.detectors.items():
            try:
                for dataset in entry.per_dataset:
                    self.check_dataset(dataset)
                for dataset in ["", *entry.per_dataset]:
                    method = self.method(name, dataset)
                    if name in self.methods:
                        check_can_run(name, method)
            except GinsdError as error:
                raise GinsdError(f"detectors.{name}: {error}") from error
        for name in self.methods:
            if name not in self.detectors:
                check_can_run(name, self.method(name))
        return self


if __name__ == "__main__":
    print(json.dumps(Config.model_json_schema(), indent=2, ensure_ascii=False))
