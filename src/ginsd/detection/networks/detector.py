"""A detector built on a network: subclasses give its inputs and its module.

torch is imported only once one is made, so that planning a run can read their declarations.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from inspect import signature
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ginsd.detection.detector import Learner, Prediction
from ginsd.detection.networks.backend import require_backend
from ginsd.detection.parameters import declared_parameters, parameter
from ginsd.errors import GinsdError
from ginsd.observation import Example, Observation

if TYPE_CHECKING:
    from ginsd.detection.networks.network import Network

VALIDATION_BATCHES = 8


@dataclass(kw_only=True, eq=False)
class NetworkDetector(Learner):
    """Networks ignore the direction of edges: a source shows in those it told, too."""

    steps: int = parameter(600, "optimiser steps, unless training stops early", low=1)
    learning_rate: float = parameter(0.02, "Adam's peak rate, reached after a tenth of the steps")
    patience: int = parameter(4, "validation checks (ten in all) without gain to stop at", low=1)
    batch_nodes: int = parameter(2000, "small graphs are batched up to this many nodes", low=1)
    step_size: int = parameter(250_000, "most arcs + 10 × nodes in a step; else sampled", low=100)

    network: Network | None = field(default=None, init=False, repr=False)
    n_nodes: int = field(default=0, init=False, repr=False)

    def __post_init__(self) -> None:
        require_backend(type(self).__name__)
        import_module("ginsd.detection.networks.training")  # now, so that `fit` times no import

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, Any]) -> Self:
        """The training budget holds even for a subclass whose constructor does not take it."""
        named = signature(cls.__init__).parameters
        takes_any = any(argument.kind is argument.VAR_KEYWORD for argument in named.values())
        passed = {name for name in parameters if takes_any or name in named or name not in TRAINING}
        detector = cls(**{name: parameters[name] for name in passed})
        vars(detector).update({name: parameters[name] for name in parameters.keys() - passed})
        return detector

    @abstractmethod
    def inputs(self, observation: Observation) -> np.ndarray:
        """A float32 row for each node."""

    @abstractmethod
    def build(self) -> Network:
        """A new module, for a graph of `self.n_nodes` nodes."""

    def decide(self, scores: np.ndarray) -> np.ndarray:
        """The method's own rule: by default, the likelier of the two classes."""
        return scores > 0.5

    def fit(
        self, training: Sequence[Example], validation: Sequence[Example], rng: np.random.Generator
    ) -> None:
        import torch

        from ginsd.detection.networks.batches import endless_batches, training_views
        from ginsd.detection.networks.training import train

        graph = training[0].observation.graph.undirected
        self.n_nodes = graph.n_nodes
        views = training_views(graph, self.batch_nodes, self.step_size, rng)
        n_checked = min(VALIDATION_BATCHES, -(-len(validation) * len(views) // views[0].copies))
        checked = list(islice(endless_batches(validation, self._inputs, views, rng), n_checked))
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(int(rng.integers(2**63)))
            network = self.build()
            network.source_share.fill_(np.mean([e.truth.sources.mean() for e in training]))
            train(
                network,
                endless_batches(training, self._inputs, views, rng),
                checked,
                steps=self.steps,
                learning_rate=self.learning_rate,
                patience=self.patience,
            )
        self.network = network.eval()

    def predict(self, observation: Observation) -> Prediction:
        return self.predict_many([observation])[0]

    def predict_many(self, observations: Sequence[Observation]) -> list[Prediction]:
        import torch

        from ginsd.detection.networks.batches import copies_per_batch
        from ginsd.detection.networks.views import whole_view

        predictions = []
        for graph, on_graph in groupby(observations, lambda seen: seen.graph.undirected):
            copies = copies_per_batch(graph, self.step_size, self.step_size)
            view = None
            while chunk := list(islice(on_graph, copies)):
                if view is None or view.copies != len(chunk):
                    view = whole_view(graph, len(chunk))
                inputs = torch.from_numpy(np.vstack([self._inputs(seen) for seen in chunk]))
                with torch.no_grad():
                    chances = self.fitted(view, inputs).sigmoid().view(len(chunk), -1).numpy()
                for seen, row in zip(chunk, chances, strict=True):
                    scores = row * seen.candidates
                    predictions.append(Prediction(scores, self.decide(scores)))
        return predictions

    @property
    def fitted(self) -> Network:
        if self.network is None:
            raise GinsdError(f"{type(self).__name__} has not been trained")
        return self.network

    def save(self) -> dict[str, np.ndarray]:
        weights = {name: tensor.numpy() for name, tensor in self.fitted.state_dict().items()}
        return weights | {"n_nodes": np.array(self.n_nodes)}

    def load(self, arrays: Mapping[str, np.ndarray]) -> None:
        import torch

        weights = {name: torch.tensor(array) for name, array in arrays.items()}
        self.n_nodes = int(weights.pop("n_nodes"))
        with torch.random.fork_rng(devices=[]):
            self.network = self.build().eval()
        self.network.load_state_dict(weights)

    def _inputs(self, observation: Observation) -> np.ndarray:
        rows = self.inputs(observation)
        if not np.isfinite(rows).all():
            raise GinsdError(
                f"the inputs of {type(self).__name__} hold NaN or infinity. A time that is not "
                "seen is NaN, so `inputs` must put a number in its place."
            )
        return rows


TRAINING = declared_parameters(NetworkDetector)
