"""The spread models. A new one is a class here, and a line in `SPREAD_MODELS`.

The config and --help read the table, so each model imports its kernel only when it runs.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from ginsd.errors import unknown_name

if TYPE_CHECKING:
    import numpy as np


class Outbreak(NamedTuple):
    """Where a rumor spreads, from whom, and how far."""

    indptr: np.ndarray
    indices: np.ndarray
    chances: np.ndarray  # float32
    per_arc: bool  # else there is a chance for each telling node
    sources: np.ndarray
    stop_at: int  # it stops after the first whole step with so many infected
    seed: np.uint64


class SpreadModel(ABC):
    summary: str

    @abstractmethod
    def run(self, outbreak: Outbreak) -> tuple[np.ndarray, np.ndarray, float]:
        """The fields of a `Cascade`: each node's time and parent, and the time of the end."""


class IndependentCascade(SpreadModel):
    """Kempe, Kleinberg and Tardos, KDD 2003."""

    summary = "one try at each neighbour"

    def run(self, outbreak: Outbreak) -> tuple[np.ndarray, np.ndarray, float]:
        from ginsd.diffusion.contagion import try_neighbours

        return try_neighbours(*outbreak, retry=False)


class SusceptibleInfected(SpreadModel):
    summary = "a new try at every step"

    def run(self, outbreak: Outbreak) -> tuple[np.ndarray, np.ndarray, float]:
        from ginsd.diffusion.contagion import try_neighbours

        return try_neighbours(*outbreak, retry=True)


SPREAD_MODELS = {"ic": IndependentCascade(), "si": SusceptibleInfected()}


def find_spread_model(name: str) -> SpreadModel:
    if name not in SPREAD_MODELS:
        raise unknown_name("model", name, SPREAD_MODELS)
    return SPREAD_MODELS[name]
