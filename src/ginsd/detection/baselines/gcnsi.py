"""GCNSI: a GCN on the states and three LPSI propagations of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ginsd.detection.baselines.lpsi import propagate_labels
from ginsd.detection.method import Declaration
from ginsd.detection.networks.detector import NetworkDetector
from ginsd.detection.parameters import parameter
from ginsd.observation import Observation

if TYPE_CHECKING:
    from ginsd.detection.networks.network import Network


@dataclass(kw_only=True, eq=False)
class Gcnsi(NetworkDetector):
    declaration = Declaration(citation="Dong et al., CIKM 2019", times="ignores", parents=False)

    layers: int = parameter(3, "number of layers", low=1)
    width: int = parameter(64, "features in a hidden layer", low=1)
    alpha: float = parameter(0.5, "as in LPSI", high=0.99)

    def inputs(self, observation: Observation) -> np.ndarray:
        states = observation.states[:, None]
        parts = np.hstack([states.clip(min=0), states.clip(max=0)])
        spread = propagate_labels(observation.graph.undirected, parts, self.alpha)
        # Propagation is linear, so that of all the states is the sum of its two parts.
        return np.hstack([states, spread.sum(1, keepdims=True), spread], dtype=np.float32)

    def build(self) -> Network:
        from ginsd.detection.baselines.gcnsi_network import GcnsiNetwork

        return GcnsiNetwork(self.layers, self.width)
