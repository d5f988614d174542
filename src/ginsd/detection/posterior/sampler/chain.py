"""Running one chain for a round of sweeps, and tallying what it visits."""

import hashlib
import math
import random
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit

from ginsd.detection.posterior.sampler.compiled import FAST_MATH, kernel
from ginsd.detection.posterior.sampler.density import INEXPLICABLE, list_heard
from ginsd.detection.posterior.sampler.laws import NEVER, background_hazards
from ginsd.detection.posterior.sampler.node_moves import (
    is_pinned,
    move_node,
    move_recovery,
    pick,
    shift_family,
    swap,
)
from ginsd.detection.posterior.sampler.rate_moves import move_rates
from ginsd.detection.posterior.sampler.retiming import contact, find_start
from ginsd.detection.posterior.sampler.state import (
    RATES,
    RECOVERY,
    SOURCES,
    Chain,
    background_law,
    telling_law,
)
from ginsd.observation import NO_PARENT, UNKNOWN

_QUIET_PERIOD = 16  # unknown nodes with no neighbour who has heard get one visit in so many sweeps

DRAW = np.dtype(
    [("rates", "f8", len(RATES)), ("start", "f8"), ("now", "f8"), ("unexplained", "f8")]
)


class Plan(NamedTuple):
    """Of one round. It is fixed beforehand, so that the moves stay reversible."""

    sweeps: int
    seed: int
    rate_passes: int  # before the first sweep
    adaptation: float
    focused: int  # further moves in a sweep,
    focus: np.ndarray  # and the cumulative weights of the nodes that get them
    family_starts: np.ndarray
    family_members: np.ndarray


class Tally(NamedTuple):
    """Of one round: sums of conditional chances over its sweeps, and some whole draws."""

    counts: np.ndarray  # of the sweeps that were tallied, and of the draws that were kept
    first: np.ndarray
    source: np.ndarray
    tellers: np.ndarray  # for each link, that the neighbour told the node; summed over the draws
    times: np.ndarray  # a row for each draw
    recovered: np.ndarray
    draws: np.ndarray  # of DRAW

    @classmethod
    def empty(cls, chain: Chain, n_draws: int) -> "Tally":
        n = len(chain.nodes)
        return cls(
            np.zeros(2, np.int64),
            np.zeros(n),
            np.zeros(n),
            np.zeros(len(chain.links), np.float32),
            np.empty((n_draws, n), np.float32),
            np.empty((n_draws, n), bool),
            np.empty(n_draws, DRAW),
        )


@kernel
def _sweep(chain: Chain, plan: Plan, saved: np.ndarray) -> None:
    nodes, phase, recovers = chain.nodes, pick(_QUIET_PERIOD), chain.rates[RECOVERY].value > 0
    few = len(nodes) <= _QUIET_PERIOD
    for turn in range(len(nodes) + plan.focused):
        i = turn if turn < len(nodes) else _focused_node(plan)
        node = nodes[i]
        quiet = node.state == UNKNOWN and node.heard_neighbours == 0 and not few
        if is_pinned(chain, node) or (quiet and turn == i and i % _QUIET_PERIOD != phase):
            continue
        move_node(chain, i)
        if recovers:
            move_recovery(chain, i)
    chain.scalars[0].work += 2 * len(nodes)
    _swap_first(chain, plan)
    for k in range(len(plan.family_starts) - 1):
        family = plan.family_members[plan.family_starts[k] : plan.family_starts[k + 1]]
        shift_family(chain, family, saved[:, 0])


@kernel
def _focused_node(plan: Plan) -> int:
    low, high, drawn = -1, len(plan.focus) - 1, random.random()
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if plan.focus[middle] <= drawn else (low, middle)
    return high


@kernel
def _focus_weight(plan: Plan, i: int) -> float:
    return plan.focus[i] - (plan.focus[i - 1] if i else 0.0)


@kernel
def _swap_first(chain: Chain, plan: Plan) -> None:
    """Offer the first place to a neighbour of its holder, or to another likely node."""
    scalars, nodes = chain.scalars[0], chain.nodes
    first, skip = -1, pick(scalars.at_start)
    while skip >= 0:
        first += 1
        skip -= nodes[first].time == scalars.start
    for _ in range(1 + plan.focused // 3):
        degree = nodes[first].end_link - nodes[first].first_link
        if random.random() < 0.5:
            other = _focused_node(plan)
            odds = _focus_weight(plan, first) / _focus_weight(plan, other)
        elif degree:
            other = chain.links[nodes[first].first_link + pick(degree)].other + 0
            odds = degree / (nodes[other].end_link - nodes[other].first_link)
        else:
            continue
        if swap(chain, first, other, math.log(odds)):
            first = other


@kernel
def _source_chance(chain: Chain, node: np.record) -> float:
    """Given all times and rates."""
    if node.time == chain.scalars[0].start:
        return 1.0
    if node.parent != NO_PARENT:
        return 0.0
    total = node.hazard + node.background + INEXPLICABLE
    return background_hazards(background_law(chain), node.time)[0] / total


@kernel
def _tally(chain: Chain, tally: Tally, keep: bool, adaptation: float, chances: np.ndarray) -> None:
    scalars, wanted = chain.scalars[0], chain.setting.n_sources
    heard, count = chain.heard[: scalars.n_heard], 0
    for i in heard:
        chances[i] = _source_chance(chain, chain.nodes[i])
        if wanted:
            chances[i] = random.random() < chances[i]
            count += chances[i] > 0
    scalars.work += 10 * len(heard)
    if count != wanted:
        # Given the count, the prior of ρ has no effect. So steer it to where that count is common.
        chain.rates[SOURCES].centre += adaptation * math.log(wanted / count)
        return
    tally.counts[0] += 1
    for i in heard:
        tally.source[i] += chances[i]
        tally.first[i] += (chain.nodes[i].time == scalars.start) / scalars.at_start
    if keep:
        _keep_draw(chain, tally, chances)


@kernel
def _keep_draw(chain: Chain, tally: Tally, source_chances: np.ndarray) -> None:
    scalars, row, law = chain.scalars[0], tally.counts[1], telling_law(chain)
    tally.counts[1] += 1
    draw = tally.draws[row]
    draw.start, draw.now, draw.unexplained = scalars.start, scalars.now, 0.0
    for k in range(len(chain.rates)):
        draw.rates[k] = chain.rates[k].value
    for i in range(len(chain.nodes)):
        node = chain.nodes[i]
        tally.times[row, i], tally.recovered[row, i] = node.time, node.recovery < NEVER
        if node.time == NEVER:
            continue
        missing = background_hazards(background_law(chain), node.time)[1] + INEXPLICABLE
        share = (1 - source_chances[i]) / (node.hazard + missing)
        draw.unexplained += share * missing if node.parent == NO_PARENT else 0.0
        for k in range(node.first_link, node.end_link):
            link = chain.links[k]
            if node.parent != NO_PARENT:
                tally.tellers[k] += link.other == node.parent
                continue
            other = chain.nodes[link.other]
            told = share * contact(law, link, other, node.time, NEVER, scalars.now)[1]
            if link.inward > 0:
                tally.tellers[k] += told
            else:
                draw.unexplained += told
        scalars.work += 20 + 6 * (node.end_link - node.first_link)


def _compiled_round() -> Callable[[Chain, np.ndarray, Plan, Tally], int]:
    # Numba's cache misses an edit to a callee in another file, but does compare a closure.
    files = sorted(Path(__file__).parent.glob("*.py"))
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()[:7]
    version = int.from_bytes(digest)

    @njit(cache=True, nogil=True, fastmath=FAST_MATH, error_model="numpy")
    def run_round(chain: Chain, moves: np.ndarray, plan: Plan, tally: Tally) -> int:
        random.seed(plan.seed)
        saved, room = np.empty((len(chain.nodes), 2)), len(tally.draws)
        find_start(chain)
        for sweep in range(-plan.rate_passes, plan.sweeps):
            if sweep >= 0:
                _sweep(chain, plan, saved)
            list_heard(chain)
            move_rates(chain, moves, saved, plan.adaptation)
            if sweep >= 0:
                due = (sweep + 1) * room >= (tally.counts[1] + 1) * plan.sweeps
                _tally(chain, tally, due, plan.adaptation, saved[:, 0])
        return version

    return run_round


run_round = _compiled_round()
