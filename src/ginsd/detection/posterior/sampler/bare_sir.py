"""A quicker round for a bare SIR snapshot: one source, known rates, every state, and no times.

All arcs then have one constant hazard. So a node's hazard is a count of its infectious neighbours,
and a move needs only additions. A node may lack a teller, at a price, so that the source can move
far; only the states in which none does are tallied.
"""

import math
from random import random, seed
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ginsd.detection.posterior.sampler.chain import Plan, Tally
from ginsd.detection.posterior.sampler.problem import Problem
from ginsd.detection.posterior.sampler.state import (
    MISSING,
    ODDS,
    RECOVERY,
    SCALE,
    SHAPE,
    SOURCES,
    Chain,
)
from ginsd.observation import HEARD, NO_PARENT

_SWAPS = 0.3  # of the source with another node, for each move of a node
_ORPHANS = 0.7  # the mean number that the price is steered to, so that half the states have none
_REDRAW_BOTH = 0.75  # the share of a recovered node's moves that move its infection too

# No time is infinite here, which lets the loops over neighbours run on vectors.
_inlined = njit(fastmath=True, error_model="numpy", forceinline=True, _nrt=False)  # type: ignore[call-overload]
_real: Any = np.float32


def is_bare_sir(problem: Problem) -> bool:
    nodes, links, rates, setting = problem.nodes, problem.links, problem.rates, problem.setting
    given = np.where(rates["deviation"] == 0, rates["value"], np.nan)
    memoryless = given[SHAPE] == 1 and given[ODDS] > 1e8 and given[SCALE] + given[RECOVERY] > 0
    one_start = setting.n_sources == 1 and given[MISSING] == 0 and setting.start_known
    plain_nodes = (nodes["state"] == HEARD) & ~nodes["timed"] & (nodes["parent"] == NO_PARENT)
    plain = plain_nodes.all() and ((links["inward"] == 1) & (links["outward"] == 1)).all()
    return bool(memoryless and one_start and setting.now_known and not setting.step and plain)


def sweep_work(chain: Chain) -> int:
    return 110 * len(chain.nodes) + 3 * len(chain.links)


class _History(NamedTuple):
    """Time counts from the start."""

    indptr: np.ndarray
    neighbours: np.ndarray
    recovers: np.ndarray
    leak: np.ndarray  # the rate of what did not happen while it was infectious
    rate: float
    now: float
    log_count: np.ndarray  # the first entry is the price of having no teller
    time: np.ndarray
    until: np.ndarray  # its recovery, or now
    tellers: np.ndarray  # how many neighbours were infectious at its time


@_inlined
def _weigh(h: _History, i: int, time: float, until: float) -> tuple[float, Any]:
    """The gain in log density if node i were infectious over that spell, and its tellers then."""
    old_time, old_until, zero = h.time[i], h.until[i], _real(0)
    exposure, gain, tellers = zero, zero, np.int32(0)
    for link in range(h.indptr[i], h.indptr[i + 1]):
        j = h.neighbours[link]
        begins, ends, count = h.time[j], h.until[j], h.tellers[j]
        exposure += max(min(until, begins) - time, zero) + max(min(ends, time) - begins, zero)
        exposure -= max(min(old_until, begins) - old_time, zero)
        exposure -= max(min(ends, old_time) - begins, zero)
        tellers += _covers(begins, ends, time)
        change = _covers(time, until, begins) - _covers(old_time, old_until, begins)
        gain += h.log_count[np.uint32(count + change)] - h.log_count[np.uint32(count)]
    gain += h.log_count[tellers] - h.log_count[h.tellers[i]] - h.rate * exposure
    return gain - h.leak[i] * (until - time - old_until + old_time), tellers


@_inlined
def _covers(time: float, until: float, moment: float) -> np.int32:
    return np.int32((time < moment) & (moment <= until))


@_inlined
def _commit(h: _History, i: int, time: float, until: float, tellers: int) -> int:
    """Returns how many more nodes lack a teller."""
    old_time, old_until, orphans = h.time[i], h.until[i], (tellers == 0) - (h.tellers[i] == 0)
    for link in range(h.indptr[i], h.indptr[i + 1]):
        j = h.neighbours[link]
        before = h.tellers[j]
        h.tellers[j] += _covers(time, until, h.time[j]) - _covers(old_time, old_until, h.time[j])
        orphans += (h.tellers[j] == 0) - (before == 0)
    h.time[i], h.until[i], h.tellers[i] = time, until, tellers
    return orphans


@_inlined
def _redraw_until(h: _History, i: int, time: float) -> tuple[float, float]:
    """A recovery after `time`, as the leak alone would have it; and the Hastings correction."""
    if not h.recovers[i]:
        return h.now, _real(0)
    leak, least = h.leak[i], _real(1e-20)
    mass = max(1 - np.exp(-leak * (h.now - time)), least)
    old_mass = max(1 - np.exp(-leak * (h.now - h.time[i])), least)
    survival = _real(max(1 - random() * mass, least))
    until = min(time - np.log(survival) / leak, h.now)
    return until, _real(np.log(mass / old_mass) + leak * (until - time - h.until[i] + h.time[i]))


@_inlined
def _accepted(gain: float) -> bool:
    return gain >= 0 or (gain > -15 and random() < np.exp(_real(gain)))


@_inlined
def _move(h: _History, i: int, source: int) -> int:
    """To any time at all: small steps mix no better."""
    if i == source and not h.recovers[i]:
        return 0
    stays = i == source or (h.recovers[i] and random() > _REDRAW_BOTH)
    time = h.time[i] if stays else _real((1 - random()) * h.now)
    until, correction = _redraw_until(h, i, time)
    gain, tellers = _weigh(h, i, time, until)
    return _commit(h, i, time, until, tellers) if _accepted(gain + correction) else 0


@_inlined
def _swap(h: _History, source: int) -> tuple[int, int]:
    """Offer the source's place to a neighbour or to anyone. Returns its holder and `_commit`'s."""
    degree = h.indptr[source + 1] - h.indptr[source]
    other, gain = int(random() * len(h.time)), 0.0
    if degree and random() < 0.5:
        other = int(h.neighbours[h.indptr[source] + np.uint64(random() * degree)])
        gain = math.log(degree / (h.indptr[other + 1] - h.indptr[other]))
    if other == source:
        return source, 0
    start, late, old_until, old_tellers = _real(0), h.time[other], h.until[other], h.tellers[other]
    until, correction = _redraw_until(h, other, start)
    first_half, tellers = _weigh(h, other, start, until)
    gain, orphans = gain + correction + first_half, _commit(h, other, start, until, tellers)
    until, correction = _redraw_until(h, source, late)
    second_half, tellers = _weigh(h, source, late, until)
    if _accepted(gain + correction + second_half):
        return other, orphans + _commit(h, source, late, until, tellers)
    _commit(h, other, late, old_until, old_tellers)
    return source, 0


@njit(cache=True)
def _read(chain: Chain) -> _History:
    nodes, rates, start = chain.nodes, chain.rates, chain.nodes["time"].min()
    rate, now = 1 / rates[SCALE].value, chain.scalars[0].now
    h = _History(
        np.append(nodes["first_link"], nodes[-1].end_link).astype(np.uint64),
        chain.links["other"].copy(),
        nodes["recovered"].copy(),
        (rates[RECOVERY].value + rate * nodes["refusals"]).astype(_real),
        _real(rate),
        _real(now - start),
        np.log(np.maximum(np.arange(len(nodes) + 1), 1)).astype(_real),
        (nodes["time"] - start).astype(_real),
        (np.minimum(nodes["recovery"], now) - start).astype(_real),
        np.zeros(len(nodes), np.int32),
    )
    for i in range(len(nodes)):
        h.tellers[i] = _weigh(h, i, h.time[i], h.until[i])[1]
    return h


@njit(cache=True)
def _keep_draw(h: _History, chain: Chain, tally: Tally, start: float) -> None:
    row = tally.counts[1]
    tally.counts[1] += 1
    tally.times[row], tally.recovered[row], draw = start + h.time, h.recovers, tally.draws[row]
    draw.start, draw.now, draw.unexplained = start, chain.scalars[0].now, 0.0
    draw.rates[:] = chain.rates["value"]
    for i in np.flatnonzero(h.tellers):
        for link in range(h.indptr[i], h.indptr[i + 1]):
            j = h.neighbours[link]
            tally.tellers[link] += _covers(h.time[j], h.until[j], h.time[i]) / h.tellers[i]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _run(h: _History, chain: Chain, plan: Plan, tally: Tally, start: float) -> float:
    """Returns the mean number of nodes, besides the source, that lacked a teller."""
    seed(plan.seed)
    source, orphans, total, swaps = h.time.argmin(), np.sum(h.tellers == 0) - 1, 0, 0.0
    for sweep in range(plan.sweeps):
        for i in range(len(h.time)):
            orphans += _move(h, i, source)
            swaps += _SWAPS
            if swaps >= 1:
                source, more = _swap(h, source)
                orphans, swaps = orphans + more, swaps - 1
            tally.first[source] += orphans == 0
        total += orphans
        due = (sweep + 1) * len(tally.draws) >= (tally.counts[1] + 1) * plan.sweeps
        if due and not orphans:
            _keep_draw(h, chain, tally, start)
    return total / plan.sweeps


def run_round(chain: Chain, moves: np.ndarray, plan: Plan, tally: Tally) -> None:
    """As `chain.run_round`. The prior of ρ, which has no part here, holds the price."""
    nodes, price, history = chain.nodes, chain.rates[SOURCES], _read(chain)
    start = nodes["time"].min()
    history.log_count[0] = price["centre"] if chain.scalars["work"][0] else -math.log(len(nodes))
    orphans = _run(history, chain, plan, tally, start)
    # Between rounds, so that the moves within one stay reversible.
    step = np.clip(math.log(_ORPHANS / (orphans + 1e-9)), -2, 2)
    price["centre"] = min(history.log_count[0] + step, 0)
    nodes["time"], nodes["recovery"] = start + history.time, start + history.until
    tally.source[:], tally.counts[0] = tally.first, tally.first.sum()
    chain.scalars["work"] += plan.sweeps * sweep_work(chain)
