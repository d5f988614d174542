"""The one training loop: Adam on a warm-up and cosine schedule, stopped early on validation."""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.optim.adam import adam
from tqdm import tqdm

from ginsd.detection.networks.network import Batch, Network
from ginsd.errors import GinsdError

log = logging.getLogger(__name__)

CHECKS = 10


class Adam:
    """torch's Adam, less its Optimizer class, which spends a second importing the compiler."""

    def __init__(self, parameters: Iterator[nn.Parameter]) -> None:
        self.parameters: list[Tensor] = list(parameters)
        self.means = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.squares = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.counts = [torch.zeros(()) for _ in self.parameters]

    def step(self, loss: Tensor, rate: float) -> None:
        gradients = list(torch.autograd.grad(loss, self.parameters, materialize_grads=True))
        with torch.no_grad():
            # One odd batch must not undo the steps before it.
            norm = torch.cat([gradient.flatten() for gradient in gradients]).norm().clamp(min=1)
            adam(
                self.parameters,
                [gradient.contiguous() for gradient in gradients],
                self.means,
                self.squares,
                [],
                self.counts,
                fused=True,
                grad_scale=norm,
                amsgrad=False,
                beta1=0.9,
                beta2=0.99,
                lr=rate,
                weight_decay=0.0,
                eps=1e-8,
                maximize=False,
            )


@contextmanager
def _without_denormals() -> Iterator[None]:
    """The gradients of nodes that are already well classed are so small that they are slow."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def train(
    network: Network,
    batches: Iterator[Batch],
    validation: Sequence[Batch],
    *,
    steps: int,
    learning_rate: float,
    patience: int,
) -> None:
    """Leave `network` with the weights that had the lowest validation loss."""
    optimiser = Adam(network.parameters())
    checkpoints = {math.ceil(steps * (check + 1) / CHECKS) for check in range(CHECKS)}
    best_loss, best_step, best_weights, failures = math.inf, 0, None, 0
    recent = []
    for step in tqdm(range(1, steps + 1), "training", unit="step", disable=None, leave=False):
        loss = network.loss(next(batches))
        optimiser.step(loss, learning_rate * _schedule(step / (steps + 1)))
        recent.append(loss.item())
        if step not in checkpoints:
            continue
        checked = validation_loss(network, validation)
        trained, recent = sum(recent) / len(recent), []
        log.debug(f"step {step}: training loss {trained:.5g}, validation loss {checked:.5g}")
        if checked < best_loss:
            best_loss, best_step, failures = checked, step, 0
            best_weights = deepcopy(network.state_dict())
        elif (failures := failures + 1) >= patience:
            break
    if best_weights is None:
        raise GinsdError("training diverged: the loss was never finite. Lower learning_rate.")
    log.info(f"Training stopped at step {step} of {steps}, and keeps step {best_step}'s weights.")
    network.load_state_dict(best_weights)


@torch.no_grad()
def validation_loss(network: Network, batches: Sequence[Batch]) -> float:
    network.eval()
    loss = sum(float(network.validation_loss(batch)) for batch in batches) / len(batches)
    network.train()
    return loss


def _schedule(progress: float) -> float:
    return min(10 * progress, 0.5 + 0.5 * math.cos(math.pi * progress))
