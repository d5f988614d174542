"""How simulated rumors spread. The config's `simulation` and the API's keywords both end here."""

from dataclasses import dataclass

from ginsd.diffusion.models import find_spread_model
from ginsd.errors import GinsdError

MAX_ENTRIES = 200_000_000  # snapshots × nodes; training holds 20 to 60 bytes for each
MAX_SNAPSHOTS = 100_000


@dataclass(frozen=True)
class Spreading:
    """The defaults are the paper's."""

    model: str = "ic"
    source_share: float = 0.05
    p_low: float = 0.1  # each node forwards with a chance drawn from U(p_low, p_high)
    p_high: float = 0.5
    theta: float = 0.3  # the snapshot follows the first step at which this share is infected

    def __post_init__(self) -> None:
        find_spread_model(self.model)
        if self.p_low > self.p_high:
            raise GinsdError("p_low is above p_high")


def most_snapshots(n_nodes: int) -> int:
    return min(MAX_ENTRIES // n_nodes, MAX_SNAPSHOTS)
