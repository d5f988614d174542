"""Reverse samples, on which choosing seeds is a problem of maximum coverage."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from ginsd.containment.kernels import LANES


@dataclass(frozen=True, eq=False)
class Samples:
    """Targets in each of several worlds, and the nodes that would save them as seeds.

    A set of targets is words of 64 lanes, equally many for each world. Word w's entries are
    `indptr[w]:indptr[w + 1]`, and each gives a node and the targets that it saves.
    """

    indptr: np.ndarray
    nodes: np.ndarray
    lanes: np.ndarray
    saved: np.ndarray  # in each world, how many the seeds already chosen save
    unsaved: np.ndarray  # and how many they leave, from whom the targets were drawn

    def no_targets(self) -> np.ndarray:
        return np.zeros(len(self.indptr) - 1, np.uint64)

    def saved_by(self, node: int) -> np.ndarray:
        entries = np.flatnonzero(self.nodes == node)
        targets = self.no_targets()
        targets[np.searchsorted(self.indptr, entries, side="right") - 1] = self.lanes[entries]
        return targets

    def worth(self, targets: np.ndarray) -> np.ndarray:
        """In each world, how many nodes these targets stand for."""
        return (np.bitwise_count(targets) * self._weights).reshape(len(self.saved), -1).sum(axis=1)

    def add_gains(self, gains: np.ndarray, targets: np.ndarray, sign: float = 1.0) -> None:
        """Add to each node's gain the worth of those among `targets` that it saves."""
        _add_gains(self.indptr, self.nodes, self.lanes, targets, sign * self._weights, gains)

    @cached_property
    def _weights(self) -> np.ndarray:
        """For each word. The divisor is a power of 2, so sums are exact in any order."""
        words = (len(self.indptr) - 1) // len(self.saved)
        return np.repeat(np.maximum(self.unsaved / (LANES * words), 1), words)


@njit(cache=True, nogil=True)
def _add_gains(
    indptr: np.ndarray,
    nodes: np.ndarray,
    lanes: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    gains: np.ndarray,
) -> None:
    for word in range(len(targets)):
        wanted, weight = targets[word], weights[word]
        if wanted:
            for entry in range(np.uint64(indptr[word]), np.uint64(indptr[word + 1])):
                bits, count = lanes[entry] & wanted, 0
                while bits:  # compiles to one instruction
                    bits &= bits - np.uint64(1)
                    count += 1
                gains[nodes[entry]] += weight * count
