"""How simulated rumors spread. The config's `simulation` and the API's keywords both end here."""

import math
from dataclasses import asdict, dataclass, fields
from typing import Any

from ginsd.diffusion.models import Delayed, SusceptibleInfectedRecovered, find_spread_model
from ginsd.errors import GinsdError

MAX_ENTRIES = 200_000_000  # snapshots × nodes; training holds 20 to 60 bytes for each
MAX_SNAPSHOTS = 100_000


@dataclass(frozen=True)
class Spreading:
    """The defaults are the paper's."""

    model: str = "ic"
    source_share: float = 0.05
    sources: int | None = None  # a count, in place of the share
    p_low: float = 0.1  # each node forwards with a chance drawn from U(p_low, p_high)
    p_high: float = 0.5
    theta: float = 0.3  # the snapshot follows the first step at which this share is infected
    duration: float | None = None  # in place of θ: the time of the snapshot
    rate: float = SusceptibleInfectedRecovered.rate
    recovery: float = SusceptibleInfectedRecovered.recovery
    delay_shape: float = Delayed.delay_shape

    def __post_init__(self) -> None:
        if self.p_low > self.p_high:
            raise GinsdError("p_low is above p_high")
        for name, value in (self.model_settings | {"duration": self.duration}).items():
            if value is not None and not 0 < value < math.inf:
                raise GinsdError(f"{name} must be a number above 0, not {value}")

    @property
    def model_settings(self) -> dict[str, float]:
        own = fields(find_spread_model(self.model))
        return {field.name: getattr(self, field.name) for field in own}

    @property
    def in_effect(self) -> dict[str, Any]:
        """The settings that make a difference under this model."""
        names = {"model", *self.model_settings}
        names.add("source_share" if self.sources is None else "sources")
        names.add("theta" if self.duration is None else "duration")
        if find_spread_model(self.model).reads_p:
            names |= {"p_low", "p_high"}
        return {name: value for name, value in asdict(self).items() if name in names}


def most_snapshots(n_nodes: int) -> int:
    return min(MAX_ENTRIES // n_nodes, MAX_SNAPSHOTS)
