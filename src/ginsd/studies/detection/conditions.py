"""A scenario at one point of the sweep, and the settings that hold there."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple
from urllib.parse import quote

from ginsd.diffusion.settings import Spreading
from ginsd.errors import GinsdError
from ginsd.studies.config import Config
from ginsd.studies.detection.settings import Evidence, Sample, Scenario, Spread
from ginsd.studies.detection.sweep import Point, points

_IN_PLACE_OF = {"source_share": "sources", "theta": "duration"}


class Condition(NamedTuple):
    scenario: str
    point: Point = ()
    training: bool = False  # with the changes under the scenario's `train`

    def __str__(self) -> str:
        """As in paths. With no sweep, a test's is its scenario's name."""
        values = (f"{key}~{quote(str(value), safe='')}" for key, value in self.point)
        return "+".join([self.scenario, *values, *["train"] * self.training])


class Conditions:
    """All that a config can name, by the text that stands for each in paths."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.config_at = cache(lambda point: config.at(point) if point else config)
        self._by_text = {
            str(condition): condition
            for point in points(config.sweep)
            for scenario in config.all_scenarios
            for condition in self._simpler_first(Condition(scenario, point, training=True))
        }

    def __getitem__(self, text: str) -> Condition:
        if text not in self._by_text:
            raise GinsdError(f"the config has no scenario {text}")
        return self._by_text[text]

    def scenario_of(self, condition: Condition) -> Scenario:
        return self.config_at(condition.point).all_scenarios[condition.scenario]

    def spreading(self, dataset: str, condition: Condition) -> Spreading:
        simulation = self.config_at(condition.point).simulation
        settings = simulation.model_dump(include=set(Spread.model_fields))
        own = simulation.per_dataset.get(dataset)
        for changes in [own.model_dump() if own else {}, *self._changes(condition)]:
            settings |= {other: None for key, other in _IN_PLACE_OF.items() if key in changes}
            settings |= _among(Spread, changes)
        spreading = Spreading(**settings)
        if settings["theta"] <= settings["source_share"] and not (
            spreading.sources or spreading.duration
        ):
            raise GinsdError("theta must be above source_share, or nothing spreads")
        return spreading

    def changes_spreading(self, condition: Condition) -> bool:
        return any(_among(Spread, changes) for changes in self._changes(condition))

    def sample(self, dataset: str, condition: Condition) -> dict[str, Any]:
        """How many cascades are drawn, and how they are split."""
        config = self.config_at(condition.point)
        sample, own = _among(Sample, dict(config.simulation)), config.graphs.get(dataset)
        sample["snapshots"] = (own and own.snapshots) or sample["snapshots"]
        return sample | _among(Sample, *self._changes(condition))

    def evidence(self, condition: Condition) -> dict[str, Any]:
        return _among(Evidence, dict(Evidence()), *self._changes(condition))

    def first_alike(self, condition: Condition, facts: Callable[[Condition], Any]) -> Condition:
        """The simplest condition with the same `facts`. A job that sees only those is shared."""
        wanted = facts(condition)
        for other in self._simpler_first(condition):
            with suppress(GinsdError):  # part of a valid point need not be valid
                if facts(other) == wanted:
                    return other
        return condition

    def _simpler_first(self, condition: Condition) -> Iterator[Condition]:
        for size in range(len(condition.point) + 1):
            for point in combinations(condition.point, size):
                yield from (Condition(scenario, point) for scenario in self.config.all_scenarios)
                if condition.training:
                    yield condition._replace(point=point)

    def _changes(self, condition: Condition) -> list[dict[str, Any]]:
        """To `simulation`, of which later ones win: so a sweep's column is true in any scenario."""
        config = self.config_at(condition.point)
        scenario = self.scenario_of(condition).model_dump()
        paths = (key.partition(".") for key, _ in condition.point)
        swept = {name for section, _, name in paths if section == "simulation"}
        training = scenario.get("train", {}) if condition.training else {}
        return [scenario, config.simulation.model_dump(include=swept), training]


def _among(section: Any, *layers: dict[str, Any]) -> dict[str, Any]:
    """The keys of that section. Later layers win."""
    return {k: v for layer in layers for k, v in layer.items() if k in section.model_fields}
