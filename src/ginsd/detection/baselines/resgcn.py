"""ResGCN: residual GCN blocks on an embedding of the one-hot state."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ginsd.detection.method import Declaration
from ginsd.detection.networks.detector import NetworkDetector
from ginsd.detection.parameters import parameter
from ginsd.observation import Observation

if TYPE_CHECKING:
    from ginsd.detection.networks.network import Network


@dataclass(kw_only=True, eq=False)
class ResGcn(NetworkDetector):
    declaration = Declaration(citation="Shah et al., 2020", times="ignores", parents=False)

    layers: int = parameter(3, "number of layers", low=1)
    width: int = parameter(64, "features in a hidden layer", low=1)

    def inputs(self, observation: Observation) -> np.ndarray:
        return np.eye(3, dtype=np.float32)[observation.states + 1]

    def build(self) -> Network:
        from ginsd.detection.baselines.resgcn_network import ResGcnNetwork

        return ResGcnNetwork(self.layers, self.width)
