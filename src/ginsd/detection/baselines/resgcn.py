"""ResGCN: residual GCN blocks on an embedding of the one-hot state."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ginsd.detection.method import Declaration
from ginsd.detection.networks.detector import NetworkDetector
from ginsd.detection.networks.inputs import state_and_time
from ginsd.detection.parameters import parameter
from ginsd.observation import HEARD, NOT_HEARD, UNKNOWN, Observation

if TYPE_CHECKING:
    from ginsd.detection.networks.network import Network

STATES = (NOT_HEARD, UNKNOWN, HEARD)


@dataclass(kw_only=True, eq=False)
class ResGcn(NetworkDetector):
    declaration = Declaration(citation="Shah et al., 2020", times_switch="use_times", parents=False)

    layers: int = parameter(3, "number of layers", low=1)
    width: int = parameter(64, "features in a hidden layer", low=1)
    use_times: bool = parameter(False, "whether GIN-SD's X2, the time, is an input too")

    def inputs(self, observation: Observation) -> np.ndarray:
        """The last column marks those who have recovered."""
        states, recovered = observation.states, observation.recovered
        columns = [states[:, None] == STATES, state_and_time(observation, self.use_times)[:, 1:]]
        columns.append(np.zeros(len(states)) if recovered is None else recovered)
        return np.column_stack(columns).astype(np.float32)

    def build(self) -> Network:
        from ginsd.detection.baselines.resgcn_network import ResGcnNetwork

        return ResGcnNetwork(len(STATES) + self.use_times, self.layers, self.width)

    def load(self, arrays: Mapping[str, np.ndarray]) -> None:
        # Release 0.1.0's models knew no recovery.
        super().load({"recovery": np.zeros(self.width, np.float32), **arrays})
