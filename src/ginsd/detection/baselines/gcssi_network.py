"""GCSSI's torch module."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from ginsd.detection.networks.layers import Dense, tanh
from ginsd.detection.networks.network import Batch, Network
from ginsd.detection.networks.views import View


class GcssiNetwork(Network):
    """Inputs: the state, the latest front, and the snapshot's length in steps."""

    def __init__(self, width: int, stray_penalty: float, max_fronts: int) -> None:
        super().__init__(balance=True)
        self.stray_penalty, self.max_fronts = stray_penalty, max_fronts
        self.start = Dense(3, width)
        self.gates = Dense(width + 6, 2 * width)
        self.proposal = Dense(width + 6, width)
        self.read_out = nn.Linear(width, 1)

    def earlier_fronts(self, view: View, inputs: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        """For each step back, each node's front number and its log-odds of being in that front."""
        states, front = inputs[:, :1], inputs[:, 1:2]
        n_fronts = inputs[:, 2].clamp(max=self.max_fronts)
        known = torch.cat([states, states.abs(), front], 1)
        hidden = tanh(self.start(known))
        for back in range(1, int(n_fronts.max()) + 1):
            left = n_fronts - back
            near = view.convolve(torch.cat([hidden, front], 1))
            context = torch.cat([near[:, -1:], front, known, (left == 0)[:, None]], 1)
            gates = self.gates(torch.cat([near[:, :-1], context], 1)).sigmoid()
            keep, reset = gates.chunk(2, 1)
            proposal = tanh(self.proposal(torch.cat([reset * near[:, :-1], context], 1)))
            hidden = torch.lerp(proposal, hidden, keep)
            logits = self.read_out(hidden)
            front = logits.sigmoid()
            yield left, logits[:, 0]

    def forward(self, view: View, inputs: Tensor) -> Tensor:
        fronts = self.earlier_fronts(view, inputs)
        return torch.stack([logits * (left == 0) for left, logits in fronts]).sum(0)

    def loss(self, batch: Batch) -> Tensor:
        view, length = batch.view, batch.inputs[:, 2]
        true_front = (batch.times * length.clamp(max=self.max_fronts) / length).ceil()
        total = torch.zeros(())
        for left, logits in self.earlier_fronts(view, batch.inputs):
            targets = (true_front == left).float()
            stray = view.neighbour_sum((true_front == left + 1).float()) == 0
            penalty = self.stray_penalty * logits.sigmoid() * stray
            # Only the sources are rare enough to need the balanced loss.
            later = nn.functional.binary_cross_entropy_with_logits(
                logits, targets, reduction="none"
            )
            total = total + view.core_mean(later * (left > 0) + penalty * (left >= 0))
            total = total + self.cross_entropy(view, logits, targets, counted=left == 0)
        return total
