"""The `containment` section of the config file."""

from typing import Annotated, Literal

from pydantic import Field

from ginsd.pipeline.config import DISTINCT, LEVELS, SOME, Levels, Names, Section

Rumors = Annotated[int, Field(ge=2, le=1000)]


class Selectors(Section):
    models: Annotated[list[Literal["mcicm", "coicm"]], SOME, DISTINCT] = Field(
        default=["mcicm", "coicm"]
    )
    delays: Levels = Field(default=[0.2, 0.5])
    """When the rumor is noticed, as shares of its duration."""
    rumors: Rumors = 3
    """How many sources of each kind are drawn."""
    greedy_simulations: int = Field(default=200, ge=2, le=100_000)
    """For each gain that Monte Carlo greedy estimates."""
    greedy_candidates: Annotated[int, Field(ge=1)] | None = 256
    """Monte Carlo greedy tries this many of the most promising nodes; null tries all."""


class Incomplete(Section):
    delays: Levels = Field(default=[0.3, 0.7])
    """When the rumor is noticed, as shares of its duration."""
    p_known: Annotated[list[Annotated[float, Field(gt=0, le=1)]], SOME, LEVELS] = Field(
        default=[0.1, 0.3, 0.5, 0.7, 0.9]
    )
    """Chances that a node's state is known."""
    rumors: Rumors = 8
    """How many cascades are drawn from each kind of source."""
    effort: float = Field(default=0.1, gt=0, le=100)
    """Scales the samples behind each plan; `ginsd contain` uses 1."""


class Containment(Section):
    datasets: Names | None = None
    """By default they follow the top-level `datasets`."""
    sources: Annotated[list[Literal["degree", "random"]], SOME, DISTINCT] = Field(
        default=["degree", "random"]
    )
    """A rumor's source is drawn in proportion to out-degree, or uniformly."""
    k: int = Field(default=10, ge=1, le=200)
    """The budget of seeds."""
    p: float = Field(default=0.1, gt=0, le=1)
    """The rumor's chance to cross an edge, unless the graph has probabilities of its own."""
    p_limiting: float = Field(default=1.0, ge=0, le=1)
    """The truth's chance to cross an edge in MCICM."""
    simulations: int = Field(default=400, ge=2, le=100_000)
    """Fresh ones behind each figure of people saved."""
    selectors: Selectors = Field(default_factory=Selectors)
    """The comparison of ways to choose seeds."""
    incomplete: Incomplete = Field(default_factory=Incomplete)
    """The comparison of ways to plan when only some nodes' states are known."""
