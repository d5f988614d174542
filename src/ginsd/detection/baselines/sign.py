"""SIGN, from its outline: a GCN that takes the states in again at every layer."""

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
class Sign(NetworkDetector):
    declaration = Declaration(
        citation="Li et al., 2021", times="ignores", approximate=True, parents=False
    )

    layers: int = parameter(3, "number of layers", low=1)
    width: int = parameter(64, "features in a hidden layer", low=1)
    neighbour_credit: float = parameter(0.01, "weight of the neighbours' term")

    def inputs(self, observation: Observation) -> np.ndarray:
        return observation.states[:, None].astype(np.float32)

    def build(self) -> Network:
        from ginsd.detection.baselines.sign_network import SignNetwork

        return SignNetwork(self.layers, self.width, self.neighbour_credit)
