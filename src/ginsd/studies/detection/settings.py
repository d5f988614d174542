"""The sections of the config file."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ginsd.errors import unknown_name

# Names become folders and wildcards.
NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.-]*"
Name = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$", max_length=60)]
Share = Annotated[float, Field(gt=0, lt=1)]
Chance = Annotated[float, Field(ge=0, le=1)]
Snapshots = Annotated[int, Field(ge=6, le=100_000)]


class Section(BaseModel):
    """Refuses a key that it does not know, and names the nearest one."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        for key in given:
            if key not in fields:
                raise unknown_name("key", str(key), fields)
        # A heading whose entries are all commented out arrives as None.
        return {k: v for k, v in given.items() if v is not None or not fields[k].default_factory}


class Simulation(Section):
    model: Literal["ic", "si"] = "ic"
    """Independent cascade, or susceptible-infected, which tries again at every step."""
    source_share: Share = 0.05
    """The share of nodes that are sources."""
    p_low: Chance = 0.1
    """Each node forwards with a chance drawn from U(p_low, p_high)."""
    p_high: Chance = 0.5
    theta: Annotated[float, Field(gt=0, le=1)] = 0.3
    """The snapshot follows the first step at which this share is infected."""
    snapshots: Snapshots | None = None
    """Cascades for each dataset; by default, as many as its size calls for."""
    test_share: Share = 0.2
    validation_share: Share = 0.15
    """The share of the training part that is held out for validation."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.p_low > self.p_high:
            raise ValueError("p_low is above p_high")
        if self.theta <= self.source_share:
            raise ValueError("theta must be above source_share, or nothing spreads")
        return self


class GraphEntry(Section):
    path: str | None = None
    """A graph file in any format that the command line reads."""
    directed: bool | None = None
    """By default, what the file's format declares, else undirected."""
    probability: str | None = None
    """The column or attribute that holds each edge's probability."""
    ends: tuple[str | int, str | int] | str | None = None
    """An edge list's two columns of nodes, by heading or by number from 1."""
    snapshots: Snapshots | None = None
    """Overrides simulation.snapshots; a built-in dataset may set this too."""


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
    times: Literal["ignores", "uses", "needs"] = "uses"
    """For your own class. One that needs times is left out of scenarios that have none."""
    prepares: bool = False
    """For your own class: store what its `prepare` returns."""
