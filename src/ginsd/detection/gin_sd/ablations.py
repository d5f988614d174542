"""Three readings of "without the attentive fusion module". Each stands in for `GATv2Conv`."""

from typing import Any

import torch
from torch import Tensor, nn

from ginsd.detection.networks import dgl
from ginsd.detection.networks.layers import Dense


class NodeOnly(nn.Module):
    """The module is gone, and with it the graph."""

    def __init__(self, in_feats: int, out_feats: int, num_heads: int) -> None:
        super().__init__()
        self.shape = (-1, num_heads, out_feats)
        self.linear = Dense(in_feats, out_feats * num_heads)
        nn.init.xavier_normal_(self.linear.weight, gain=nn.init.calculate_gain("relu"))

    def forward(self, graph: Any, feat: Tensor) -> Tensor:
        return self.linear(feat).view(self.shape)


class NodeAndMean(NodeOnly):
    """Equal weights for the neighbours, and a weight matrix for the node itself."""

    def __init__(self, in_feats: int, out_feats: int, num_heads: int) -> None:
        super().__init__(2 * in_feats, out_feats, num_heads)

    def forward(self, graph: Any, feat: Tensor) -> Tensor:
        sums, counts = _with_neighbours(graph, feat)
        means = (sums - feat) / (counts - 1).clamp(min=1)
        return super().forward(graph, torch.cat([feat, means], 1))


class MeanOnly(NodeOnly):
    """One mean over a node and its neighbours, in which the node's own input all but vanishes.

    Such means differ little, which makes them slow to learn from, so they are standardised. Once
    trained that is a fixed affine map, which the linear layer could absorb.
    """

    def __init__(self, in_feats: int, out_feats: int, num_heads: int) -> None:
        super().__init__(in_feats, out_feats, num_heads)
        self.standardise = nn.BatchNorm1d(in_feats, affine=False)

    def forward(self, graph: Any, feat: Tensor) -> Tensor:
        sums, counts = _with_neighbours(graph, feat)
        return super().forward(graph, self.standardise(sums / counts))


def _with_neighbours(graph: Any, feat: Tensor) -> tuple[Tensor, Tensor]:
    """The sum over each node and its neighbours, and how many those are."""
    return dgl.ops.copy_u_sum(graph, feat), graph.adj_tensors("csc")[0].diff()[:, None]
