"""GCSSI, from its abstract: a graph-convolutional GRU that walks back from the latest front."""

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

MAX_FRONTS = 8  # the steps of a longer cascade are merged into this many


@dataclass(kw_only=True, eq=False)
class Gcssi(NetworkDetector):
    declaration = Declaration(
        citation="Dong et al., 2022", times="needs", approximate=True, parents=False
    )

    width: int = parameter(32, "features in the GRU's state", low=1)
    stray_penalty: float = parameter(0.05, "weight of mass that is not beside the later front")

    def inputs(self, observation: Observation) -> np.ndarray:
        length = max(1.0, np.ceil(np.nanmax(observation.times, initial=0)))
        front = observation.times > length - max(1, length / MAX_FRONTS)
        columns = [observation.states, front, np.full(len(front), length)]
        return np.stack(columns, 1, dtype=np.float32)

    def build(self) -> Network:
        from ginsd.detection.baselines.gcssi_network import GcssiNetwork

        return GcssiNetwork(self.width, self.stray_penalty, MAX_FRONTS)
