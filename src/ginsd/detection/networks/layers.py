"""Small pieces that several networks are built from."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ginsd.detection.networks.views import View

MAX_CONVOLVED = 4_000_000  # weights; with more, the BLAS is the faster
NARROW = 16  # inputs; up to so many, NumPy's BLAS beats both of torch's ways


def dense(features: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """`functional.linear` for many short rows, about twice as fast.

    As a 1 × 1 convolution it runs on oneDNN in place of the BLAS. Dilation changes nothing for
    such a kernel, except that torch then picks oneDNN on one thread too.
    """
    if weight.shape[1] <= NARROW:
        return _NarrowLinear.apply(features, weight, bias)
    if weight.numel() > MAX_CONVOLVED:
        return nn.functional.linear(features, weight, bias)
    image = features.view(1, len(features), 1, -1).permute(0, 3, 1, 2)
    result = nn.functional.conv2d(image, weight.view(*weight.shape, 1, 1), bias, dilation=2)
    return result.permute(0, 2, 3, 1).reshape(len(features), -1).contiguous()


class _NarrowLinear(torch.autograd.Function):
    """The bias is the weight of a column of ones, which saves two passes over the outputs."""

    @staticmethod
    def forward(ctx: Any, features: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        weights = torch.cat([weight, bias[:, None]], 1).numpy()
        rows = torch.cat([features, features.new_ones(len(features), 1)], 1).numpy()
        ctx.operands = rows, weights
        return torch.from_numpy(rows @ weights.T)

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, Tensor, Tensor]:
        (rows, weights), gradient = ctx.operands, np.ascontiguousarray(d_out.numpy())
        d_weights = torch.from_numpy(rows.T @ gradient).T
        d_rows = torch.from_numpy(gradient @ weights[:, :-1]) if ctx.needs_input_grad[0] else None
        return d_rows, d_weights[:, :-1], d_weights[:, -1]


def tanh(values: Tensor) -> Tensor:
    """Several times as fast as torch's own."""
    return 2 * (2 * values).sigmoid() - 1


class Dense(nn.Linear):
    def forward(self, features: Tensor) -> Tensor:
        return dense(features, self.weight, self.bias)


class GraphConvolution(Dense):
    """A GCN layer, without its activation."""

    def forward(self, view: View, features: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(view.convolve(features))


def perceptron(n_inputs: int, width: int) -> nn.Sequential:
    return nn.Sequential(Dense(n_inputs, width), nn.ReLU(), nn.Linear(width, 1))
