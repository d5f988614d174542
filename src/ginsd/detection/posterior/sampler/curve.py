"""How many have heard by each time, as far as the records tell."""

import numpy as np

from ginsd.detection.posterior.clock import Clock
from ginsd.detection.posterior.sampler.laws import KNOT

FINEST = 1e-7  # the range that a record stands for, where times are not rounded


def record_curve(clock: Clock, n_heard: int) -> np.ndarray:
    """It is 1 from the start. Without two times to compare, it is level at half of those heard."""
    moments, counts = np.unique(clock.records[clock.timed], return_counts=True)
    if len(moments) < 2:
        return level_curve(max(n_heard / 2, 1))
    # Records that share a time are spread over the range that it stands for.
    width = np.minimum(np.diff(moments, append=np.inf), clock.resolution or clock.stepwise)
    edges = np.column_stack([moments, moments + np.maximum(width, FINEST)]).ravel()
    totals = np.column_stack([np.cumsum(counts) - counts, np.cumsum(counts)]).ravel()
    totals, n = totals * n_heard / counts.sum(), len(clock.records)

    # Knots lie closest where few have heard, and where few have not.
    levels = np.append(np.geomspace(1, n_heard, 14), n - np.geomspace(1, n / 2, 6))
    groups = np.searchsorted(totals[1::2], levels[levels <= n_heard] - 1e-6)
    times = np.unique(edges[np.concatenate([2 * groups, 2 * groups + 1])])
    curve = np.zeros(len(times) + 1, KNOT)
    curve["time"] = np.append(times[0] - 1, times)
    curve["count"] = np.maximum(np.interp(curve["time"], np.maximum.accumulate(edges), totals), 1)
    gaps, means = np.diff(curve["time"]), (curve["count"][1:] + curve["count"][:-1]) / 2
    curve["slope"][:-1] = np.diff(curve["count"]) / gaps
    curve["integral"][1:] = np.cumsum(gaps * means)
    # In steps, each node has a chance of its own to be a source, as in belief propagation.
    curve["crowding"] = 1 if clock.stepwise else n / (n + 1 - np.append(means, curve["count"][-1]))
    return curve


def level_curve(count: float) -> np.ndarray:
    return np.array([(0, count, 0, 0, 1, 1)], KNOT)


def contacts(curve: np.ndarray, span: float) -> float:
    """The integral of how many have heard, times the share who have not."""
    if len(curve) == 1:
        return curve["count"][0] * span
    return np.sum(np.diff(curve["integral"][1:]) / curve["crowding"][1:-1])
