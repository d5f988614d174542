"""Batches of bounded cost, from examples on a graph of any size."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import cycle

import numpy as np
import torch

from ginsd.detection.networks.network import Batch
from ginsd.detection.networks.views import View, cost, whole_view
from ginsd.graph import Graph
from ginsd.observation import Example, Observation

SAMPLES = 48  # subgraphs, each met again with other snapshots


def copies_per_batch(graph: Graph, batch_nodes: int, step_size: int) -> int:
    return max(1, min(batch_nodes // graph.n_nodes, step_size // cost(graph)))


def training_views(
    graph: Graph, batch_nodes: int, step_size: int, rng: np.random.Generator
) -> list[View]:
    if cost(graph) <= step_size:
        return [whole_view(graph, copies_per_batch(graph, batch_nodes, step_size))]
    from ginsd.detection.networks.sampling import sampled_view  # Numba is slow to start

    return [sampled_view(graph, step_size, rng) for _ in range(SAMPLES)]


def endless_batches(
    examples: Sequence[Example],
    inputs: Callable[[Observation], np.ndarray],
    views: Sequence[View],
    rng: np.random.Generator,
) -> Iterator[Batch]:
    """Go through the examples again and again, in a new order each time."""
    inputs_of = cache(inputs)

    def shuffled() -> Iterator[Example]:
        while True:
            yield from (examples[i] for i in rng.permutation(len(examples)))

    stream = shuffled()
    for view in cycle(views):
        chosen = [next(stream) for _ in range(view.copies)]
        rows = [inputs_of(example.observation).take(view.nodes, 0) for example in chosen]
        times = [example.truth.times[view.nodes] for example in chosen]
        yield Batch(view, torch.from_numpy(np.vstack(rows)), torch.from_numpy(np.hstack(times)))
