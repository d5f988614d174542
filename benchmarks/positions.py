"""Eight Laplacian eigenvectors of one snapshot's infected subgraph, at δ = 0.2."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from torch_geometric.data import Data
from torch_geometric.transforms import AddLaplacianEigenvectorPE

from benchmarks.harness import MEDIUM, Graphs, Row, best_seconds
from ginsd.detection.gin_sd.positions import Positions
from ginsd.diffusion.masks import observe
from ginsd.diffusion.snapshots import draw_cascade


def rows(graphs: Graphs) -> Iterator[Row]:
    for name in MEDIUM:
        graph, rng = graphs[name], np.random.default_rng(0)
        seen = observe(graph, draw_cascade(graph, rng), 0.2, rng)
        seconds = best_seconds(partial(Positions(8).prepare, seen))
        subgraph = graph.subgraph(seen.candidates)
        arcs = torch.from_numpy(np.stack([subgraph.tails, subgraph.indices])).long()
        # At our tolerance. The peer skips one trivial vector, where we skip one for each component.
        transform = AddLaplacianEigenvectorPE(8, is_undirected=True, tol=1e-4)
        theirs = partial(transform, Data(edge_index=arcs, num_nodes=subgraph.n_nodes))
        yield Row("positions", name, seconds, "pytorch-geometric", best_seconds(theirs, 3))
