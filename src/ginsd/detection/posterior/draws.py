"""Joint draws of how far the rumor has come, from which its future can be simulated."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Draws:
    """In a draw, an arc out of a node that has heard is still to fire with p(1 - F) / (1 - pF)."""

    spent: np.ndarray  # float32 (draws, nodes): F of the time since it heard; NaN if it has not
    p: np.ndarray | None  # for each draw; None if the graph's own probabilities were used
    now: np.ndarray  # for each draw, in the unit of the observation's times; NaN without times
    notes: tuple[str, ...]  # sentences on what was inferred
    warnings: tuple[str, ...]  # and those that must reach the user
