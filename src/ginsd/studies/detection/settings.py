"""The detection study's sections of the config file."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_serializer, model_validator

from ginsd.detection.method import Times
from ginsd.diffusion.models import SPREAD_MODELS, find_spread_model
from ginsd.diffusion.settings import Spreading
from ginsd.diffusion.splits import TEST_SHARE, VALIDATION_SHARE
from ginsd.errors import unknown_name
from ginsd.metrics import METRICS
from ginsd.pipeline.config import Name, Section, Snapshots


def _known_metric(name: str) -> str:
    if name not in METRICS:
        raise unknown_name("metric", name, METRICS)
    return name


Share = Annotated[float, Field(gt=0, lt=1)]
Gaps = Annotated[float, Field(ge=0, lt=1)]
Chance = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
MetricName = Annotated[
    str, AfterValidator(_known_metric), Field(json_schema_extra={"enum": [*METRICS]})
]


class Spread(Section):
    """The fields of `Spreading`."""

    model: str = Field(
        default=Spreading.model,
        description="; ".join(f"{name}: {model.summary}" for name, model in SPREAD_MODELS.items()),
        json_schema_extra={"enum": [*SPREAD_MODELS]},
    )
    source_share: Share = Spreading.source_share
    """The share of nodes that are sources."""
    sources: Annotated[int, Field(ge=1)] | None = None
    """How many sources there are, in place of their share."""
    p_low: Chance = Spreading.p_low
    """Each node forwards with a chance drawn from U(p_low, p_high)."""
    p_high: Chance = Spreading.p_high
    theta: Annotated[float, Field(gt=0, le=1)] = Spreading.theta
    """The snapshot follows the first step at which this share is infected."""
    duration: Positive | None = None
    """The time of the snapshot, in place of theta. No cascade is then discarded."""
    rate: Positive = Spreading.rate
    """sir: the rate of infecting each neighbour."""
    recovery: Positive = Spreading.recovery
    """sir: the rate of recovery."""
    delay_shape: Positive = Spreading.delay_shape
    """delayed: the shape of the gamma delays, whose mean is 1."""

    @model_validator(mode="after")
    def _model_is_known(self) -> Self:
        find_spread_model(self.model)
        return self


class Sample(Section):
    snapshots: Snapshots | None = None
    """Cascades for each dataset; by default, as many as its size calls for."""
    test_share: Share = TEST_SHARE
    validation_share: Share = VALIDATION_SHARE
    """The share of the training part that is held out for validation."""


class Evidence(Section):
    """What the observer sees."""

    hide_sources: bool = False
    """Sources come first in the masking order."""
    times: bool = True
    time_noise: float = Field(default=0.0, ge=0)
    """The deviation of errors in the times, in steps."""
    lag: float = Field(default=0.0, ge=0)
    """The mean time from infection to its record."""
    resolution: float = Field(default=0.0, ge=0)
    """Records are rounded down to this, as dates are."""
    undated: Gaps = 0.0
    """The share of the visible infected who have no time."""
    parents: bool = False
    """A visible node shows who told it."""
    missing_edges: Gaps = 0.0
    """The share of edges that the observer's graph lacks."""


class Changes(Section):
    """A section in which only the keys that are given count."""

    @model_validator(mode="before")
    @classmethod
    def _null_changes_nothing(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value is not None}

    @model_serializer(mode="wrap")
    def _given_only(self, dump: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        return {key: value for key, value in dump(self).items() if key in self.model_fields_set}


class SpreadChanges(Changes, Spread):
    pass


class Simulation(Sample, Spread):
    per_dataset: dict[Name, SpreadChanges] = Field(default_factory=dict)
    """Settings of the spread that differ on single datasets."""


class TrainingChanges(Changes, Evidence, Spread):
    """How the training and validation snapshots differ from the test's."""

    dataset: Name | None = None
    delta: Gaps | None = None


class Scenario(Changes, Evidence, Sample, Spread):
    """What the observer sees, and any setting of `simulation` that differs."""

    skip: list[Name] = Field(default_factory=list)
    """Datasets on which the scenario does not run."""
    train: TrainingChanges | None = None


SCENARIOS = {
    "paper": Scenario(),
    # On these dense graphs one step passes both thresholds, so nothing would differ.
    "early": Scenario(theta=0.1, skip=["facebook", "jazz"]),
    "no-times": Scenario(times=False),
    "noisy-times": Scenario(time_noise=0.75),
    "hidden-sources": Scenario(hide_sources=True),
    "with-parents": Scenario(parents=True),
    "single-source": Scenario(sources=1),
    "field": Scenario(
        sources=1, model="delayed", lag=1, resolution=0.25, undated=0.2, missing_edges=0.25
    ),
}


class Published(Section):
    """Figures from a paper, for a table beside ours."""

    citation: str = ""
    results: dict[MetricName, dict[str, dict[Name, float]]] = Field(default_factory=dict)
    """By metric, then by the heading of the column, then by dataset."""


class DetectorEntry(Section):
    base: Name | None = None
    """The built-in method that this one varies."""
    import_path: str | None = Field(default=None, alias="import", pattern=r"^\w+(\.\w+)*:\w+$")
    """Your own class, as module:Class."""
    parameters: dict[str, Any] = Field(default_factory=dict)
    per_dataset: dict[Name, dict[str, Any]] = Field(default_factory=dict)
    """Parameters that differ on single datasets."""
    label: str | None = None
    """Its name in tables and figures."""
    times: Times | None = None
    """For your own class. One that needs times is left out of scenarios that have none."""
    prepares: bool = False
    """For your own class: store what its `prepare` returns."""
