"""The detection study's sections of the config file."""

from dataclasses import fields
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ginsd.detection.method import Times
from ginsd.diffusion.models import SPREAD_MODELS
from ginsd.diffusion.settings import Spreading
from ginsd.diffusion.splits import TEST_SHARE, VALIDATION_SHARE
from ginsd.pipeline.config import Name, Section, Snapshots

Share = Annotated[float, Field(gt=0, lt=1)]
Chance = Annotated[float, Field(ge=0, le=1)]


class Simulation(Section):
    model: str = Field(
        default=Spreading.model,
        description="; ".join(f"{name}: {model.summary}" for name, model in SPREAD_MODELS.items()),
        json_schema_extra={"enum": [*SPREAD_MODELS]},
    )
    source_share: Share = Spreading.source_share
    """The share of nodes that are sources."""
    p_low: Chance = Spreading.p_low
    """Each node forwards with a chance drawn from U(p_low, p_high)."""
    p_high: Chance = Spreading.p_high
    theta: Annotated[float, Field(gt=0, le=1)] = Spreading.theta
    """The snapshot follows the first step at which this share is infected."""
    snapshots: Snapshots | None = None
    """Cascades for each dataset; by default, as many as its size calls for."""
    test_share: Share = TEST_SHARE
    validation_share: Share = VALIDATION_SHARE
    """The share of the training part that is held out for validation."""

    @property
    def spreading(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Spreading)}

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        Spreading(**self.spreading)
        if self.theta <= self.source_share:
            raise ValueError("theta must be above source_share, or nothing spreads")
        return self


class Scenario(Section):
    theta: Share | None = None
    """Overrides simulation.theta."""
    hide_sources: bool = False
    """Sources come first in the masking order."""
    times: bool = True
    time_noise: float = Field(default=0.0, ge=0)
    """The deviation of errors in the times, in steps."""
    parents: bool = False
    """A visible node shows who told it."""
    skip: list[Name] = Field(default_factory=list)
    """Datasets on which the scenario does not run."""


SCENARIOS = {
    "paper": Scenario(),
    # On these dense graphs one step passes both thresholds, so nothing would differ.
    "early": Scenario(theta=0.1, skip=["facebook", "jazz"]),
    "no-times": Scenario(times=False),
    "noisy-times": Scenario(time_noise=0.75),
    "hidden-sources": Scenario(hide_sources=True),
    "with-parents": Scenario(parents=True),
}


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
