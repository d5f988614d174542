"""SL-VAE's torch module."""

import torch
from torch import Tensor, nn

from ginsd.detection.networks.layers import perceptron
from ginsd.detection.networks.network import Batch, Network
from ginsd.detection.networks.views import View

MAX_WEIGHTS = 100_000  # in each of the VAE's two layers that have a row for every node
FORWARD_WIDTH = 16


def _surprise(logits: Tensor, targets: Tensor) -> Tensor:
    return nn.functional.softplus(logits) - logits * targets


class SourceVae(nn.Module):
    """An MLP VAE over source vectors. On a sample it uses the rows of the nodes in view."""

    def __init__(self, n_nodes: int, width: int) -> None:
        super().__init__()
        self.into = nn.Parameter(torch.randn(n_nodes, width) / n_nodes**0.5)
        self.encoder, self.decoder = nn.Linear(width, 2 * width), nn.Linear(width, width)
        self.out_of = nn.Parameter(torch.zeros(n_nodes, width))

    def forward(self, view: View, x: Tensor, base_rate: Tensor) -> Tensor:
        """The negative evidence lower bound, shared out among the nodes."""
        nodes, x = torch.from_numpy(view.nodes), x.view(view.copies, -1)
        seen_share = len(nodes) / len(self.into)
        hidden = (x @ self.into.index_select(0, nodes) / seen_share).tanh()
        mean, log_variance = self.encoder(hidden).chunk(2, 1)
        noise = torch.randn_like(mean) * (log_variance / 2).exp() if self.training else 0
        decoded = self.decoder(mean + noise).tanh() / mean.shape[1]
        logits = decoded @ self.out_of.index_select(0, nodes).T + base_rate.logit()
        divergence = (mean.square() + log_variance.exp() - log_variance - 1).sum(
            1, keepdim=True
        ) / 2
        return (_surprise(logits, x) + divergence / len(self.into)).flatten()


class ForwardModel(nn.Module):
    """Two rounds of message passing, from sources to each node's log-odds of having heard.

    Snapshots are taken after different numbers of steps, so it is told what share has heard.
    """

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = perceptron(2, FORWARD_WIDTH), perceptron(4, FORWARD_WIDTH)

    def forward(self, view: View, x: Tensor, reach: Tensor) -> Tensor:
        near = view.neighbour_sum(x).clamp(min=0).log1p()
        told = self.first(torch.stack([x, near], 1))[:, 0].sigmoid()
        far = view.neighbour_sum(told).clamp(min=0).log1p()
        return self.second(torch.stack([x, near, far, reach], 1))[:, 0]


class SlVaeNetwork(Network):
    def __init__(self, n_nodes: int, width: int, descents: int, descent_rate: float) -> None:
        super().__init__(balance=False)
        self.descents, self.descent_rate = descents, descent_rate
        self.vae = SourceVae(n_nodes, min(width, max(2, MAX_WEIGHTS // n_nodes)))
        self.spread = ForwardModel()

    def loss(self, batch: Batch) -> Tensor:
        view, x, reach = batch.view, batch.sources, batch.inputs[:, 1]
        logits = self.spread(view, x, reach)
        error = _surprise(logits, batch.times.isfinite().float())
        # Monotonicity: fewer sources must not infect more.
        fewer = self.spread(view, nn.functional.dropout(x, 0.3, self.training).clamp(max=1), reach)
        excess = (fewer.sigmoid() - logits.sigmoid()).relu()
        return view.core_mean(self.vae(view, x, self.source_share) + error + excess)

    def forward(self, view: View, inputs: Tensor) -> Tensor:
        """Gradient descent on x = sigmoid(logits), from the base rate, with the models frozen."""
        states, reach = inputs.T
        possible, visible, heard = states >= 0, states != 0, (states > 0).float()
        logits = self.source_share.logit().expand_as(states)
        for _ in range(self.descents):
            with torch.enable_grad():
                x = (logits.sigmoid() * possible).requires_grad_()
                error = _surprise(self.spread(view, x, reach), heard) * visible
                objective = (error + self.vae(view, x, self.source_share)).sum()
                (gradient,) = torch.autograd.grad(objective, x)
            # The step is taken on the logits, which keeps x within [0, 1] and its order readable.
            logits = logits - self.descent_rate * gradient.clamp(-3, 3)
        return logits
