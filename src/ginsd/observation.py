"""What is seen of a rumor, and the truth behind it. Detectors predict from the first alone."""

from dataclasses import dataclass, field

import numpy as np

from ginsd.graph import Graph
from ginsd.timeline import Timeline

HEARD, NOT_HEARD, UNKNOWN = 1, -1, 0
NO_PARENT = -1


@dataclass(frozen=True, eq=False)
class Observation:
    """One snapshot of a rumor, with gaps. Arrays have an entry for each node."""

    graph: Graph
    states: np.ndarray  # int8: HEARD, NOT_HEARD or UNKNOWN
    times: np.ndarray  # float64: when the node heard, in any unit; NaN if that is not seen
    parents: np.ndarray | None = None  # int32: who told the node; NO_PARENT if that is not seen
    start: float | None = None  # when the rumor began, if known
    end: float | None = None  # when the snapshot was taken, if known
    exact_times: bool = True  # False if the times may be off by a step or so
    features: np.ndarray | None = None  # the stored result of the detector's `prepare`, if any
    recovered: np.ndarray | None = None  # a mask: those who have heard, and have stopped telling
    timeline: Timeline = field(default_factory=Timeline)  # what the times are to the user

    @property
    def heard(self) -> np.ndarray:
        return self.states == HEARD

    @property
    def incomplete(self) -> np.ndarray:
        return self.states == UNKNOWN

    @property
    def candidates(self) -> np.ndarray:
        """The nodes that could be sources: all but those seen not to have heard."""
        return self.states != NOT_HEARD


@dataclass(frozen=True, eq=False)
class Cascade:
    """The truth at the moment of the snapshot. It reaches only training and scoring."""

    times: np.ndarray  # float32: 0 for sources; inf for nodes that have not heard
    parents: np.ndarray  # int32: who told the node, or NO_PARENT
    end: float  # when the snapshot was taken
    recovered: np.ndarray | None = None  # a mask, under a model with recovery

    @property
    def sources(self) -> np.ndarray:
        return self.times == 0

    @property
    def infected(self) -> np.ndarray:
        return np.isfinite(self.times)


@dataclass(frozen=True, eq=False)
class Example:
    """An observation with its truth, to learn from."""

    observation: Observation
    truth: Cascade
