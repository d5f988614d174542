"""The attentive fusion module's layer: DGL's GATv2Conv, on our kernels."""

from typing import Any

import torch
from torch import Tensor

from ginsd.detection.gin_sd.kernels import attention_kernels
from ginsd.detection.networks import dgl
from ginsd.detection.networks.layers import dense

MAX_LANES = 128  # more than this would not fit the registers, so heads then take turns


class FusedGATv2Conv(dgl.nn.GATv2Conv):
    """`GATv2Conv`, with the same parameters, outputs and gradients, on a fused CPU kernel.

    For float32 features on a homogeneous graph, without dropout or a residual.
    """

    def __init__(self, in_feats: int, out_feats: int, num_heads: int) -> None:
        super().__init__(in_feats, out_feats, num_heads)

    def forward(self, graph: Any, feat: Tensor) -> Tensor:
        indptr, senders, _ = graph.adj_tensors("csc")
        projected = dense(
            feat,
            torch.cat([self.fc_src.weight, self.fc_dst.weight]),
            torch.cat([self.fc_src.bias, self.fc_dst.bias]),
        )
        slope = self.leaky_relu.negative_slope
        mixed = _Attend.apply(indptr, senders, projected, self.attn, slope)
        return mixed.view(len(feat), self._num_heads, self._out_feats)


class _Attend(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, indptr: Tensor, senders: Tensor, projected: Tensor, attn: Tensor, slope: float
    ) -> Tensor:
        _, heads, width = attn.shape
        together = heads if heads * width <= MAX_LANES else 1
        turns = heads // together
        weights = projected.new_empty(turns, len(senders), together)
        totals = projected.new_empty(turns, len(projected), together)
        out = projected.new_empty(len(projected), heads * width)
        ctx.kernels, ctx.slope = attention_kernels(together, width), slope
        tensors = (indptr, senders, projected, attn, weights, totals, out)
        ctx.save_for_backward(*tensors)
        for turn in range(turns):
            ctx.kernels[0](*_arguments(turn, slope, *tensors))
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        _, _, projected, attn, weights, _, _ = tensors = ctx.saved_tensors
        turns = len(weights)
        d_projected, d_attn = torch.zeros_like(projected), torch.zeros_like(attn)
        for turn in range(turns):
            ctx.kernels[1](
                *_arguments(turn, ctx.slope, *tensors),
                _columns(d_out.contiguous(), turn, turns),
                _columns(d_projected, turn, 2 * turns),
                _columns(d_projected, turns + turn, 2 * turns),
                _columns(d_attn, turn, turns),
            )
        return None, None, d_projected, d_attn, None


def _arguments(turn: int, slope: float, *tensors: Tensor) -> tuple[Any, ...]:
    """What both kernels take, for the heads whose turn it is."""
    indptr, senders, projected, attn, weights, totals, out = tensors
    turns = len(weights)
    return (
        indptr.numpy(),
        senders.numpy(),
        _columns(projected, turn, 2 * turns),
        _columns(projected, turns + turn, 2 * turns),
        _columns(attn, turn, turns),
        slope,
        weights.numpy()[turn],
        totals.numpy()[turn],
        _columns(out, turn, turns),
    )


def _columns(matrix: Tensor, part: int, parts: int) -> Any:
    """A view of one of several equal blocks of columns."""
    return matrix.detach().numpy().reshape(len(matrix), parts, -1)[:, part]
