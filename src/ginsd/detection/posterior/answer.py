"""What either engine finds, with times on its own `Clock`."""

from dataclasses import dataclass

import numpy as np

from ginsd.detection.detector import Prediction
from ginsd.observation import NO_PARENT

LEVELS = np.array([0.5, 0.05, 0.95])  # a median, and a 90% range


@dataclass(frozen=True, eq=False)
class Estimate:
    """Where it began, and the rates."""

    source: np.ndarray  # each node's chance of having heard from outside the network
    first: np.ndarray  # and of being the very first; those that start in one step share it
    method: str
    sweeps: int
    converged: bool
    p: float | None  # None if the graph's own probabilities were used
    median_delay: float
    lag: float
    unexplained: float  # the expected number who were told along missing edges
    start: np.ndarray  # at the LEVELS
    now: float
    r_hat: float | None = None


@dataclass(frozen=True, eq=False)
class Story:
    """How it went on. Each array has a row for each node."""

    heard: np.ndarray  # the chance that it has heard
    times: np.ndarray  # at the LEVELS, if it has
    teller: np.ndarray  # the likeliest; NO_PARENT if that is nobody in the graph
    teller_chance: np.ndarray


@dataclass(frozen=True, eq=False)
class Explanation:
    """A prediction, and the rest of what the posterior knows."""

    prediction: Prediction
    first: np.ndarray  # each node's chance of having been the very first to hear
    story: Story
    time_unit: str | None  # of the story, which then counts from the start; None: as observed
    cautions: list[str]  # those of the notes that the user must not miss


def likeliest_tellers(
    indptr: np.ndarray, neighbours: np.ndarray, chances: np.ndarray, heard: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`chances` has an entry for each of `neighbours`: that it told the node of its row."""
    rows = np.repeat(np.arange(len(heard)), np.diff(indptr))
    best = np.zeros(len(heard))
    np.maximum.at(best, rows, chances)
    nobody = heard - np.bincount(rows, chances, len(heard))
    winners = np.flatnonzero((chances == best[rows]) & (best > np.maximum(nobody, 0))[rows])
    teller = np.full(len(heard), NO_PARENT)
    teller[rows[winners]] = neighbours[winners]
    return teller, np.where(teller == NO_PARENT, np.nan, best.clip(0, 1))


def best_f_set(probabilities: np.ndarray) -> np.ndarray:
    """The top-ranked set with the best expected F-score, taken as a ratio of expectations."""
    order = np.argsort(-probabilities, kind="stable")
    found = np.cumsum(probabilities[order])
    chosen = np.zeros(len(order), bool)
    if found[-1] > 0:
        chosen[order[: np.argmax(found / (np.arange(1, len(order) + 1) + found[-1])) + 1]] = True
    return chosen
