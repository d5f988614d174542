"""The graphs that networks run on: copies of a small graph, or a sample of a large one."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ginsd.detection.networks.backend import import_dgl
from ginsd.graph import Graph

NODE_COST = 10  # a node's dense layers take about as long as this many arcs
_FEW_COLUMNS = 8


@dataclass(frozen=True, eq=False)
class View:
    """`copies` of the subgraph on `nodes`, one for each snapshot; tensors list them in turn.

    It is undirected, with a loop at each node. Arcs are grouped by the node that receives.
    """

    indptr: Tensor
    senders: Tensor
    nodes: np.ndarray
    copies: int
    degrees: Tensor  # in the whole graph, so that a sample is normalised as the whole is
    core: Tensor  # 1 where all of a node's neighbours are in view, so that its loss counts; else 0

    @cached_property
    def graph(self) -> Any:
        """As a DGL graph."""
        arcs = (self.indptr, self.senders, torch.arange(len(self.senders), dtype=torch.int32))
        return import_dgl().graph(("csc", arcs), num_nodes=len(self.core))

    def convolve(self, features: Tensor) -> Tensor:
        """The GCN's propagation: (D + I)^-1/2 (A + I) (D + I)^-1/2 times `features`."""
        return _SymmetricProduct.apply(self._normalised, features)

    def neighbour_sum(self, values: Tensor) -> Tensor:
        return _SymmetricProduct.apply(self._looped, values) - values

    @cached_property
    def _looped(self) -> Tensor:
        return self._matrix(torch.ones(len(self.senders)))

    @cached_property
    def _normalised(self) -> Tensor:
        scale = (self.degrees + 1).rsqrt()
        return self._matrix(scale.repeat_interleave(self.indptr.diff()) * scale[self.senders])

    def _matrix(self, weights: Tensor) -> Tensor:
        shape = (len(self.core), len(self.core))
        with warnings.catch_warnings(action="ignore"):  # torch calls the format a beta
            return torch.sparse_csr_tensor(self.indptr, self.senders, weights, shape)

    def core_mean(self, values: Tensor) -> Tensor:
        return (values * self.core).sum() / self.core.sum()

    def snapshot_mean(self, values: Tensor) -> Tensor:
        """For each node, the mean of `values` over the core of its own snapshot."""
        core = self.core.view(self.copies, -1)
        means = (values.view_as(core) * core).sum(1, keepdim=True) / core.sum(1, keepdim=True)
        return means.expand_as(core).flatten()


class _SymmetricProduct(torch.autograd.Function):
    """A sparse matrix times features. It is symmetric, so the gradient needs no transpose."""

    @staticmethod
    def forward(ctx: Any, matrix: Tensor, features: Tensor) -> Tensor:
        ctx.matrix = matrix
        rows = features.reshape(len(features), -1).contiguous()
        if rows.shape[1] <= _FEW_COLUMNS:
            return (matrix @ rows).view(features.shape)
        # A weighted sum of rows, which this does three times as fast as the sparse product.
        return torch.nn.functional.embedding_bag(
            matrix.col_indices(),
            rows.detach(),
            matrix.crow_indices(),
            mode="sum",
            per_sample_weights=matrix.values(),
            include_last_offset=True,
        ).view(features.shape)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, _SymmetricProduct.apply(ctx.matrix, gradient)


def cost(graph: Graph) -> int:
    return graph.n_arcs + NODE_COST * graph.n_nodes


def whole_view(graph: Graph, copies: int = 1) -> View:
    everyone = np.ones(graph.n_nodes, bool)
    return partial_view(graph, everyone, everyone, copies)


def partial_view(graph: Graph, kept: np.ndarray, core: np.ndarray, copies: int = 1) -> View:
    nodes = np.flatnonzero(kept)
    n, degrees = len(nodes), graph.degrees[nodes]
    # Only the kept nodes' arcs are visited, so that a sample of a large graph stays cheap.
    firsts = np.cumsum(degrees) - degrees
    heads = graph.indices[
        np.repeat(graph.indptr[nodes] - firsts, degrees) + np.arange(degrees.sum())
    ]
    inside = np.flatnonzero(kept[heads])
    starts = np.searchsorted(inside, firsts)
    neighbours = (np.cumsum(kept) - 1)[heads[inside]]
    # Each node's loop goes among its neighbours in order, as torch's sparse matrices require.
    rows = np.repeat(np.arange(n), np.diff(starts, append=len(inside)))
    senders = np.insert(
        neighbours, starts + np.bincount(rows[neighbours < rows], minlength=n), np.arange(n)
    )
    copy = np.arange(copies)[:, None]
    indptr = np.append(starts + np.arange(n) + copy * len(senders), copies * len(senders))
    return View(
        torch.from_numpy(indptr.astype(np.int32)),
        torch.from_numpy((senders + copy * n).astype(np.int32).ravel()),
        nodes,
        copies,
        torch.from_numpy(degrees).float().repeat(copies),
        torch.from_numpy(core[nodes]).float().repeat(copies),
    )
