"""GCNSI's torch module."""

from torch import Tensor, nn

from ginsd.detection.networks.layers import GraphConvolution
from ginsd.detection.networks.network import Network
from ginsd.detection.networks.views import View


class GcnsiNetwork(Network):
    def __init__(self, layers: int, width: int) -> None:
        super().__init__(balance=False)
        ins = [4] + [width] * (layers - 1)
        self.layers = nn.ModuleList(GraphConvolution(n_in, width) for n_in in ins)
        self.read_out = nn.Linear(width, 1)

    def forward(self, view: View, inputs: Tensor) -> Tensor:
        for layer in self.layers:
            inputs = layer(view, inputs).relu()
        return self.read_out(inputs)[:, 0] + self.source_share.logit()
