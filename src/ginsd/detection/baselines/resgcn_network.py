"""ResGCN's torch module."""

import torch
from torch import Tensor, nn

from ginsd.detection.networks.layers import GraphConvolution, dense
from ginsd.detection.networks.network import Network
from ginsd.detection.networks.views import View


class ResGcnNetwork(Network):
    def __init__(self, n_inputs: int, layers: int, width: int) -> None:
        super().__init__(balance=True)
        self.embedding = nn.Linear(n_inputs, width, bias=False)
        # It stays 0 unless training shows recovery, which then counts as plain infection.
        self.recovery = nn.Parameter(torch.zeros(width))
        self.convolutions = nn.ModuleList(GraphConvolution(width, width) for _ in range(layers))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for _ in range(layers))
        self.read_out = nn.Linear(width, 1)

    def forward(self, view: View, inputs: Tensor) -> Tensor:
        weights = torch.cat([self.embedding.weight, self.recovery[:, None]], 1)
        hidden = dense(inputs, weights, torch.zeros(len(weights)))
        for convolution, norm in zip(self.convolutions, self.norms, strict=True):
            hidden = hidden + nn.functional.leaky_relu(norm(convolution(view, hidden)))
        return self.read_out(hidden)[:, 0]
