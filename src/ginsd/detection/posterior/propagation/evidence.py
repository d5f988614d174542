"""Every kind of evidence in one form: the ticks at which a node may have heard, with weights."""

import math
from typing import NamedTuple

import numpy as np

from ginsd.detection.posterior.assumptions import Assumptions
from ginsd.detection.posterior.clock import Clock
from ginsd.detection.posterior.learning import rounded_normal
from ginsd.observation import NO_PARENT, Observation

MISREPORTED = 1e-13  # the weight left to a named parent who cannot have been the teller


class Evidence(NamedTuple):
    """Node i heard at a tick t from `first[i]` to `last[i]`, where end + 1 means "not yet".

    The likelihood of what was seen of it is `weights[rows[i] + t]`.
    """

    first: np.ndarray
    last: np.ndarray
    rows: np.ndarray
    weights: np.ndarray
    parents: np.ndarray
    end: int


def weigh_evidence(
    observation: Observation, given: Assumptions, clock: Clock, before_now: np.ndarray | None
) -> Evidence:
    """For a clock of steps from a known start. Nodes in the mask heard before the last step."""
    end, timed = int(clock.now or 0), clock.timed
    seen = clock.records[timed].astype(np.int64)
    first = np.where(observation.candidates, 0, end + 1).astype(np.int32)
    last = np.where(observation.heard, end, end + 1).astype(np.int32)
    if before_now is not None:
        last[before_now] = max(end - 1, 0)
    first[timed] = last[timed] = seen

    # Nodes share tables of weights: ones, after a first entry that only `hiding` uses.
    tables = [np.append(given.hiding, np.ones(end + 2))]
    rows = np.where(observation.incomplete, 0, 1)
    if deviation := given.time_noise / clock.unit:
        errors, furthest = np.arange(-end, end + 1), math.ceil(min(4 * deviation, end))
        first[timed], last[timed] = np.maximum(seen - furthest, 0), np.minimum(seen + furthest, end)
        # A time is never reported outside the bounds, so errors pile up on them.
        exactly, or_more = rounded_normal(errors, deviation)
        tables += [exactly, or_more, or_more[::-1]]
        pile = np.where(seen == 0, 1, 2 * (seen == end))
        rows[timed] = len(tables[0]) + end - seen + len(errors) * pile

    parents = np.full(len(first), NO_PARENT) if observation.parents is None else observation.parents
    weights = np.maximum(np.concatenate(tables), 1e-12)
    return Evidence(first, last, rows, weights, parents.astype(np.int32), end)
