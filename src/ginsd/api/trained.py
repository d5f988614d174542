"""A user's observation, for a method that was trained on simulated rumors."""

import logging
from dataclasses import replace

import numpy as np

from ginsd.detection.method import Method
from ginsd.detection.model import Model
from ginsd.detection.posterior.clock import find_resolution
from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.observation import UNKNOWN, Observation

log = logging.getLogger(__name__)

_MOST_STEPS = 40  # a finer grid is a clock's, and not the rumor's own pace


def check_graph(model: Model, facts: Method, graph: Graph) -> None:
    trained = model.trained_on
    if trained["fingerprint"] == graph.fingerprint:
        return
    other = (
        f"The model was trained on another graph ({trained['nodes']:,} nodes, "
        f"{trained['edges']:,} edges), or on this one in another order"
    )
    if facts.declaration.one_graph:
        raise GinsdError(f"{other}. {model.method} has weights for each node, so train it again.")
    log.warning(f"{other}. One trained on this graph may do better.")


def as_in_training(seen: Observation, model: Model, facts: Method) -> Observation:
    """Learned detectors know only times that count whole steps from 0."""
    timed = np.isfinite(seen.times)
    times = np.full(len(timed), np.nan)
    if facts.times == "ignores" or not model.trained_on["times"]:
        return replace(seen, times=times)
    if not timed.any():
        raise GinsdError(
            "the model was trained with times, and the observations have none. "
            "Train it again with --no-times."
        )
    if (untimed := seen.heard & ~timed).any():
        # In training all who heard have a time; a gap's filler, -1, would pass for the earliest.
        log.warning(f"The model takes the {untimed.sum():,} who heard at no known time as unknown.")
        seen = replace(seen, states=np.where(untimed, UNKNOWN, seen.states).astype(np.int8))
    if seen.start == 0 and (seen.times[timed] % 1 == 0).all():
        return seen
    elapsed, step = seen.times[timed] - seen.times[timed].min(), find_resolution(seen.times[timed])
    if elapsed.max() > _MOST_STEPS * step:
        step = _typical_delay(seen) or elapsed.max() / 4
    times[timed] = np.floor(elapsed / (step or 1) + 0.5)
    last = float(times[timed].max())
    log.warning(
        f"The model counts in steps, so the times became steps 0 to {last:.0f}, "
        "and the rumor is taken to begin at the earliest."
    )
    return replace(seen, times=times, start=0.0, end=last)


def _typical_delay(seen: Observation) -> float | None:
    """The median node's mean gap to the neighbours who heard before it."""
    gaps = seen.times[seen.graph.indices] - seen.times[seen.graph.tails]
    heads, gaps = seen.graph.indices[gaps > 0], gaps[gaps > 0]
    counts = np.bincount(heads)
    means = np.bincount(heads, gaps)[counts > 0] / counts[counts > 0]
    return float(np.median(means)) if len(means) else None
