"""One forward and backward pass of the default GIN-SD network on a whole graph."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn
from torch_geometric.nn import GATv2Conv

from benchmarks.harness import MEDIUM, Graphs, Row, best_seconds
from ginsd.detection.gin_sd.attention import FusedGATv2Conv
from ginsd.detection.gin_sd.network import GinSdNetwork
from ginsd.detection.networks import dgl
from ginsd.detection.networks.network import Batch
from ginsd.detection.networks.views import whole_view


class GeometricLayer(nn.Module):
    """PyTorch Geometric's layer, called as DGL's is."""

    def __init__(self, n_in: int, n_out: int, heads: int) -> None:
        super().__init__()
        self.layer = GATv2Conv(n_in, n_out, heads, add_self_loops=False)  # the graph has them
        self.arcs: Tensor | None = None

    def forward(self, graph: Any, features: Tensor) -> Tensor:
        if self.arcs is None:
            self.arcs = torch.stack(graph.edges()).long()
        return self.layer(features, self.arcs).view(len(features), self.layer.heads, -1)


def rows(graphs: Graphs) -> Iterator[Row]:
    for name in MEDIUM:
        view = whole_view(graphs[name])
        n = len(view.nodes)
        batch = Batch(view, torch.randn(n, 10), (torch.rand(n) > 0.05).float())
        ours = _step(FusedGATv2Conv, batch)
        for peer, layer in {"dgl": dgl.nn.GATv2Conv, "pytorch-geometric": GeometricLayer}.items():
            theirs = _step(layer, batch)
            seconds = best_seconds(ours, 10), peer, best_seconds(theirs, 3)
            yield Row("train-step", name, *seconds, _peak_megabytes(ours), _peak_megabytes(theirs))


def _step(layer: Any, batch: Batch) -> Callable[[], None]:
    network = GinSdNetwork(layer, 10, 3, 4, 16, balance=True, weight_penalty=1e-4)
    return lambda: network.loss(batch).backward()


def _peak_megabytes(step: Callable[[], None]) -> float:
    """The most tensor memory that the step holds at once."""
    with torch.profiler.profile(profile_memory=True) as profile:
        step()
    events = profile.profiler.kineto_results.events()
    changes = sorted((e.start_ns(), e.nbytes()) for e in events if e.name() == "[memory]")
    return max(accumulate(size for _, size in changes)) / 1e6
