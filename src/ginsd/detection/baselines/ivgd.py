"""IVGD: invert a learned diffusion model, then correct the estimate towards K sources."""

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
class Ivgd(NetworkDetector):
    declaration = Declaration(
        citation="Wang, Jiang and Zhao, WWW 2022", times="ignores", parents=False
    )

    layers: int = parameter(5, "number of layers", low=1)
    width: int = parameter(16, "features in a hidden layer", low=1)
    inversions: int = parameter(10, "fixed-point steps for each half", low=1)

    def inputs(self, observation: Observation) -> np.ndarray:
        return (observation.states[:, None].astype(np.float32) + 1) / 2

    def build(self) -> Network:
        from ginsd.detection.baselines.ivgd_network import IvgdNetwork

        return IvgdNetwork(self.layers, self.width, self.inversions)

    def decide(self, scores: np.ndarray) -> np.ndarray:
        """The K best: the nearest answer in whole nodes that meets the constraint."""
        k = round(float(self.fitted.source_share) * len(scores))
        named = np.zeros(len(scores), bool)
        named[np.argsort(-scores, kind="stable")[:k]] = True
        return named & (scores > 0)
