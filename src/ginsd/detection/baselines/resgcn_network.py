"""ResGCN's torch module."""

from torch import Tensor, nn

from ginsd.detection.networks.layers import GraphConvolution
from ginsd.detection.networks.network import Network
from ginsd.detection.networks.views import View


class ResGcnNetwork(Network):
    def __init__(self, layers: int, width: int) -> None:
        super().__init__(balance=True)
        self.embedding = nn.Linear(3, width, bias=False)
        self.convolutions = nn.ModuleList(GraphConvolution(width, width) for _ in range(layers))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for _ in range(layers))
        self.read_out = nn.Linear(width, 1)

    def forward(self, view: View, inputs: Tensor) -> Tensor:
        hidden = self.embedding(inputs)
        for convolution, norm in zip(self.convolutions, self.norms, strict=True):
            hidden = hidden + nn.functional.leaky_relu(norm(convolution(view, hidden)))
        return self.read_out(hidden)[:, 0]
