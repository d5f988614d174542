"""SIGN's torch module."""

import torch
from torch import Tensor, nn

from ginsd.detection.networks.layers import GraphConvolution
from ginsd.detection.networks.network import Batch, Network
from ginsd.detection.networks.views import View


class SignNetwork(Network):
    def __init__(self, layers: int, width: int, neighbour_credit: float) -> None:
        super().__init__(balance=True)
        self.neighbour_credit = neighbour_credit
        ins = [1] + [width] * (layers - 1)
        self.convolutions = nn.ModuleList(GraphConvolution(n_in, width) for n_in in ins)
        self.states_again = nn.Parameter(torch.randn(layers, 1, width) / 2)
        self.read_out = nn.Linear(width, 1)

    def forward(self, view: View, states: Tensor) -> Tensor:
        hidden = states
        for convolution, weights in zip(self.convolutions, self.states_again, strict=True):
            hidden = torch.addmm(convolution(view, hidden), states, weights).relu_()
        return self.read_out(hidden)[:, 0]

    def loss(self, batch: Batch) -> Tensor:
        view, logits = batch.view, self(batch.view, batch.inputs)
        beside_source = view.neighbour_sum(batch.sources) > 0
        credit = view.core_mean(nn.functional.logsigmoid(logits) * beside_source)
        return self.cross_entropy(view, logits, batch.sources) - self.neighbour_credit * credit
