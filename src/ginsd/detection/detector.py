"""The interface of every method, ours or a user's."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Self

import numpy as np

from ginsd.errors import GinsdError
from ginsd.observation import Example, Observation


@dataclass(frozen=True, eq=False)
class Prediction:
    scores: np.ndarray  # finite, one for each node; the higher, the likelier a source
    sources: np.ndarray  # a mask: the nodes that the method's own rule names
    details: dict[str, Any] = field(default_factory=dict)  # JSON values, such as fitted rates


class Detector(ABC):
    """Implement `predict`. Parameters arrive as keyword arguments of the constructor."""

    def __new__(cls, *positional: Any, **keywords: Any) -> Self:
        detector = super().__new__(cls)
        vars(detector)["_made_with"] = positional, keywords  # for the file of its model
        return detector

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, Any]) -> Self:
        return cls(**parameters)

    @abstractmethod
    def predict(self, observation: Observation) -> Prediction: ...

    def predict_many(self, observations: Sequence[Observation]) -> list[Prediction]:
        """The same as `predict` on each. Override it where a batch is faster."""
        return [self.predict(observation) for observation in observations]

    def prepare(self, observation: Observation) -> np.ndarray:
        """Costly features with a row for each node, which the pipeline computes once and stores."""
        raise NotImplementedError

    def features(self, observation: Observation) -> np.ndarray:
        """The result of `prepare`, from storage if it is there."""
        return self.prepare(observation) if observation.features is None else observation.features


class Learner(Detector):
    """A detector that learns from simulated rumors."""

    @abstractmethod
    def fit(
        self, training: Sequence[Example], validation: Sequence[Example], rng: np.random.Generator
    ) -> None: ...

    @abstractmethod
    def save(self) -> dict[str, np.ndarray]:
        """All that `fit` learned."""

    @abstractmethod
    def load(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Take the place of `fit`, from what `save` returned."""


def import_class(import_path: str) -> Any:
    """The class at `package.module:Class`."""
    module, _, name = import_path.partition(":")
    try:
        return getattr(import_module(module), name)
    except (ImportError, AttributeError) as error:
        raise GinsdError(f"cannot import {import_path}: {error}") from error


def import_detector(import_path: str) -> type[Detector]:
    found = import_class(import_path)
    if not (isinstance(found, type) and issubclass(found, Detector)):
        raise GinsdError(f"{import_path} is not a subclass of ginsd.Detector")
    return found


def create_detector(import_path: str, parameters: Mapping[str, Any]) -> Detector:
    return import_detector(import_path).from_parameters(parameters)
