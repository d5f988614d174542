"""The spread models. A new one is a class here, and a line in `SPREAD_MODELS`.

The config and --help read the table, so each model imports what it needs only when it runs.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

from ginsd.errors import unknown_name

if TYPE_CHECKING:
    from ginsd.diffusion.outbreak import Outbreak
    from ginsd.observation import Cascade


@dataclass(frozen=True)
class SpreadModel(ABC):
    """A model's fields are its own settings, under the names that they have in `Spreading`."""

    summary: ClassVar[str]
    reads_p: ClassVar[bool] = True  # whether the chance to tell a neighbour plays a part

    @abstractmethod
    def run(self, outbreak: Outbreak) -> Cascade: ...


class IndependentCascade(SpreadModel):
    """Kempe, Kleinberg and Tardos, KDD 2003."""

    summary = "one try at each neighbour"

    def run(self, outbreak: Outbreak) -> Cascade:
        return outbreak.in_steps(retry=False)


class SusceptibleInfected(SpreadModel):
    summary = "a new try at every step"

    def run(self, outbreak: Outbreak) -> Cascade:
        return outbreak.in_steps(retry=True)


@dataclass(frozen=True)
class Delayed(SpreadModel):
    """Independent cascade in continuous time. The unit of time is the mean delay."""

    summary = "one try, after a gamma delay"

    delay_shape: float = 3.0

    def run(self, outbreak: Outbreak) -> Cascade:
        rng, chances = outbreak.rng, outbreak.arc_chances
        arcs = (rng.random(len(chances)) < chances).nonzero()[0]
        return outbreak.along(arcs, rng.gamma(self.delay_shape, 1 / self.delay_shape, len(arcs)))


class LinearThreshold(SpreadModel):
    """Uniform thresholds, and weights of 1 / in-degree.

    Each node listens to one neighbour, drawn by weight. That gives the same law of the times
    (Kempe, Kleinberg and Tardos, KDD 2003), and names a parent.
    """

    summary = "a node hears once enough of its neighbours have"
    reads_p = False

    def run(self, outbreak: Outbreak) -> Cascade:
        return outbreak.along(outbreak.one_arc_into_each_node(), 1.0)


@dataclass(frozen=True)
class SusceptibleInfectedRecovered(SpreadModel):
    """Markov, in continuous time: an arc fires if its delay ends before its tail recovers."""

    summary = "infect at a rate, until recovery"
    reads_p = False

    rate: float = 0.5  # so a third of the arcs fire, about as in the paper
    recovery: float = 1.0

    def run(self, outbreak: Outbreak) -> Cascade:
        graph, rng = outbreak.graph, outbreak.rng
        spells = rng.exponential(1 / self.recovery, graph.n_nodes)
        delays = rng.exponential(1 / self.rate, graph.n_arcs)
        arcs = (delays < spells[graph.tails]).nonzero()[0]
        cascade = outbreak.along(arcs, delays[arcs])
        return replace(cascade, recovered=cascade.times + spells <= cascade.end)


SPREAD_MODELS: dict[str, type[SpreadModel]] = {
    "ic": IndependentCascade,
    "si": SusceptibleInfected,
    "delayed": Delayed,
    "lt": LinearThreshold,
    "sir": SusceptibleInfectedRecovered,
}


def find_spread_model(name: str) -> type[SpreadModel]:
    if name not in SPREAD_MODELS:
        raise unknown_name("model", name, SPREAD_MODELS)
    return SPREAD_MODELS[name]
