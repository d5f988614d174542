"""SL-VAE: descend to the sources that best explain the snapshot, under a VAE's prior."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ginsd.detection.method import Declaration
from ginsd.detection.networks.detector import NetworkDetector
from ginsd.detection.parameters import parameter
from ginsd.errors import GinsdError
from ginsd.observation import Observation

if TYPE_CHECKING:
    from ginsd.detection.networks.network import Network


@dataclass(kw_only=True, eq=False)
class SlVae(NetworkDetector):
    declaration = Declaration(
        citation="Ling et al., KDD 2022",
        times="ignores",
        parents=False,
        one_graph=True,
        approximate=True,
    )

    width: int = parameter(64, "the VAE's hidden layer; it shrinks as the graph grows", low=1)
    descents: int = parameter(20, "gradient steps on the sources, when predicting", low=1)
    descent_rate: float = parameter(0.1, "the size of those steps")

    def inputs(self, observation: Observation) -> np.ndarray:
        if observation.graph.n_nodes != self.n_nodes:
            raise GinsdError(
                f"SL-VAE has weights for each of the {self.n_nodes} nodes that it was trained on, "
                f"and this graph has {observation.graph.n_nodes}"
            )
        heard, visible = observation.heard.sum(), (~observation.incomplete).sum()
        reach = np.full(self.n_nodes, np.log((heard + 1) / (visible - heard + 1)))
        return np.stack([observation.states, reach], 1, dtype=np.float32)

    def build(self) -> Network:
        from ginsd.detection.baselines.sl_vae_network import SlVaeNetwork

        return SlVaeNetwork(self.n_nodes, self.width, self.descents, self.descent_rate)
