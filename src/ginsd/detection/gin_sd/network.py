"""GIN-SD's torch module."""

from typing import Any

import torch
from torch import Tensor, nn

from ginsd.detection.gin_sd.ablations import MeanOnly, NodeAndMean, NodeOnly
from ginsd.detection.gin_sd.attention import FusedGATv2Conv
from ginsd.detection.networks import dgl
from ginsd.detection.networks.network import Batch, Network
from ginsd.detection.networks.views import View

_SHARPNESS = 4  # times DGL's initial attention; at 1, about one run in ten still lost its own loop


@torch.no_grad()
def _favour_alike(layer: Any) -> None:
    """Start with attention that falls as two nodes differ, so that each weighs itself most.

    A node's own time decides most cases, and reaches the output only through its loop. From random
    attention, a short training often fails to find that path.
    """
    layer.fc_dst.weight.copy_(-layer.fc_src.weight)
    layer.attn.copy_(-_SHARPNESS * layer.attn.abs())


class GinSdNetwork(Network):
    def __init__(
        self,
        layer: Any,
        n_inputs: int,
        layers: int,
        heads: int,
        width: int,
        *,
        balance: bool,
        weight_penalty: float,
    ) -> None:
        super().__init__(balance=balance)
        self.weight_penalty = weight_penalty
        ins = [n_inputs] + [heads * width] * (layers - 1)
        outs = [width] * (layers - 1) + [2]
        self.layers = nn.ModuleList(layer(i, o, heads) for i, o in zip(ins, outs, strict=True))
        for made in self.layers:
            if isinstance(made, dgl.nn.GATv2Conv):
                _favour_alike(made)

    def forward(self, view: View, inputs: Tensor) -> Tensor:
        *hidden, last = self.layers
        for layer in hidden:
            inputs = layer(view.graph, inputs).flatten(1).relu()
        classes = last(view.graph, inputs).mean(1)
        return classes[:, 1] - classes[:, 0]  # its sigmoid is the softmax of the two classes

    def loss(self, batch: Batch) -> Tensor:
        weights = torch.cat([parameter.flatten() for parameter in self.parameters()])
        return super().loss(batch) + self.weight_penalty * weights.norm()


def choose_layer(neighbours: bool, attention: bool, own_weights: bool, kernel: str) -> Any:
    if not neighbours:
        return NodeOnly
    if not attention:
        return NodeAndMean if own_weights else MeanOnly
    return FusedGATv2Conv if kernel == "fused" else dgl.nn.GATv2Conv
