"""GIN-SD: a graph attention network on each node's state, time and position."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from ginsd.detection.method import Declaration
from ginsd.detection.networks.detector import NetworkDetector
from ginsd.detection.networks.inputs import state_and_time
from ginsd.detection.parameters import parameter
from ginsd.observation import Observation

if TYPE_CHECKING:
    from ginsd.detection.networks.network import Network


@dataclass(kw_only=True, eq=False)
class GinSd(NetworkDetector):
    declaration = Declaration(
        citation="Cheng, Zhu, Tang, Gao and Wang, AAAI 2024",
        times_switch="use_times",
        parents=False,
        preparer="ginsd.detection.gin_sd.positions:Positions",
        preparer_parameters=("eigenvectors",),
    )

    layers: int = parameter(3, "number of layers", low=1)
    width: int = parameter(16, "features in each head of a hidden layer", low=1)
    heads: int = parameter(4, "attention heads", low=1)
    eigenvectors: int = parameter(8, "k, the length of the positional embedding; 0 drops it")
    use_times: bool = parameter(True, "whether X2, the time, is an input")
    attention: bool = parameter(True, "false weighs all neighbours equally")
    own_weights: bool = parameter(False, "without attention: a node has a matrix for itself")
    neighbours: bool = parameter(True, "false leaves a perceptron on each node's own inputs")
    balance: bool = parameter(True, "false sets ξ = 1")
    weight_penalty: float = parameter(1e-4, "λ, for each source in the batch")
    kernel: str = parameter("fused", "ours, or DGL's stock GATv2Conv", choices=("fused", "stock"))

    def __post_init__(self) -> None:
        super().__post_init__()
        import_module("ginsd.detection.gin_sd.network")  # and with it, DGL

    def prepare(self, observation: Observation) -> np.ndarray:
        from ginsd.detection.gin_sd.positions import Positions

        return Positions(self.eigenvectors).prepare(observation)

    def inputs(self, observation: Observation) -> np.ndarray:
        columns = [state_and_time(observation, self.use_times), self.features(observation)]
        return np.hstack(columns, dtype=np.float32)

    def build(self) -> Network:
        from ginsd.detection.gin_sd.network import GinSdNetwork, choose_layer

        return GinSdNetwork(
            choose_layer(self.neighbours, self.attention, self.own_weights, self.kernel),
            1 + self.use_times + self.eigenvectors,
            self.layers,
            self.heads,
            self.width,
            balance=self.balance,
            weight_penalty=self.weight_penalty,
        )
