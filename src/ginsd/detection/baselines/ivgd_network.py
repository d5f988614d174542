"""IVGD's torch module."""

import torch
from torch import Tensor, nn

from ginsd.detection.networks.layers import perceptron
from ginsd.detection.networks.network import Batch, Network
from ginsd.detection.networks.views import View

LIPSCHITZ = 0.9  # of each of f's two layers: below 1, so that its inversion converges


class InvertibleDiffusion(nn.Module):
    """z = (x + f(x)) / 2, then y = (z + g(z)) / 2, where g is one step of independent cascade."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.inner, self.outer = nn.Linear(1, width), nn.Linear(width, 1)
        self.p_logit = nn.Parameter(torch.tensor(-1.0))

    def f(self, x: Tensor) -> Tensor:
        # Each weight matrix is one row or column, so its spectral norm is its length.
        inner, outer = (
            layer.weight / (layer.weight.norm() / LIPSCHITZ).clamp(min=1)
            for layer in (self.inner, self.outer)
        )
        hidden = nn.functional.linear(x[:, None], inner, self.inner.bias).relu()
        return hidden @ outer[0] + self.outer.bias

    def g(self, view: View, z: Tensor) -> Tensor:
        escapes = torch.log1p(-0.999 * self.p_logit.sigmoid() * z.clamp(0, 1))
        return 1 - view.neighbour_sum(escapes).clamp(min=-30).exp()

    def forward(self, view: View, x: Tensor) -> Tensor:
        z = (x + self.f(x)) / 2
        return (z + self.g(view, z)) / 2

    @torch.no_grad()
    def invert(self, view: View, y: Tensor, steps: int) -> Tensor:
        z = y
        for _ in range(steps):
            z = 2 * y - self.g(view, z)
        x = z
        for _ in range(steps):
            x = 2 * z - self.f(x)
        return x


class IvgdNetwork(Network):
    def __init__(self, layers: int, width: int, inversions: int) -> None:
        super().__init__(balance=False)  # a balanced loss would fight the constraint
        self.inversions = inversions
        self.diffusion = InvertibleDiffusion(width)
        self.corrections = nn.ModuleList(perceptron(3, width) for _ in range(layers))
        self.log_rates = nn.Parameter(torch.full((layers, 2), -1.0))

    def forward(self, view: View, inputs: Tensor) -> Tensor:
        y = inputs[:, 0]
        estimate = self.diffusion.invert(view, y, self.inversions)
        logits = self.source_share.logit().expand_as(y)
        multiplier = torch.zeros_like(y)
        for correction, (rho, tau) in zip(self.corrections, self.log_rates.exp(), strict=True):
            logits = logits + correction(torch.stack([logits.sigmoid(), estimate, y], 1))[:, 0]
            # An augmented-Lagrangian step on log(Σx / K) = 0, which is alike at every size.
            excess = (view.snapshot_mean(logits.sigmoid()) / self.source_share + 1e-6).log()
            multiplier = multiplier + rho * excess
            logits = logits - tau * (multiplier + rho * excess)
        return logits

    def loss(self, batch: Batch) -> Tensor:
        error = self.diffusion(batch.view, batch.sources) - batch.times.isfinite().float()
        return super().loss(batch) + batch.view.core_mean(error.square())
