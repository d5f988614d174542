"""One sweep of belief propagation over the times at which nodes heard.

A node heard at tick t if it escaped its neighbours through t - 1, and was then told or started
unprompted. That is a difference of two products, so its message to a neighbour is two numbers for
each tick:

    message = explained * P(the neighbour has not told it by t - 1)
            + needs_teller * P(the neighbour tells it at t)

The tick after the snapshot stands for "not yet". It needs no teller.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ginsd.detection.posterior.propagation.evidence import MISREPORTED, Evidence
from ginsd.detection.posterior.propagation.network import Network
from ginsd.detection.posterior.propagation.rates import SUREST, Counts, Law
from ginsd.observation import NO_PARENT

_TINY = 1e-30
_points, _weights = np.polynomial.legendre.leggauss(8)
_POINTS, _WEIGHTS = (_points + 1) / 2, _weights / 2


class Beliefs(NamedTuple):
    """Node i's possible ticks have the entries from `offsets[i]` on."""

    offsets: np.ndarray
    ticks: np.ndarray  # the probability of each
    unprompted: np.ndarray  # the same, jointly with no neighbour having told it
    tellers: np.ndarray  # for each arc of the network, that it told the node; empty if not wanted


@njit(inline="always")
def _fill_retries(table: np.ndarray, chance: float) -> None:
    escape = 1.0
    for delay in range(1, len(table)):
        escape *= 1 - chance
        table[delay] = min(1 - escape, SUREST)


@njit(inline="always")
def _keep(messages: np.ndarray, at: int, part: int, value: float, damped: bool) -> None:
    """Messages span many orders of magnitude, so damping takes the geometric mean."""
    size = max(abs(value), _TINY)
    if damped:
        size = np.sqrt(size * max(abs(messages[at, part]), _TINY))
    messages[at, part] = size if value >= 0 else -size


@njit(cache=True, fastmath=True, error_model="numpy")
def sweep(
    evidence: Evidence,
    network: Network,
    law: Law,
    beliefs: Beliefs,
    counts: Counts,
    backwards: bool,
    damped: bool,
    counting: bool,
) -> tuple[float, int]:
    """Update every node once. Returns how far the beliefs moved, and the work done.

    The distance is relative: to the expected number who heard, or who started, whichever is worse.
    With `counting`, it also adds up the arcs' statistics, for EM.
    """
    first, last, rows, weights, parents, end = evidence
    indptr, neighbours, incoming_at, outgoing_at, strengths, parent_arcs, messages = network
    told, reach, retry, unprompted_rates = law
    offsets, tick_beliefs, unprompted, tellers = beliefs
    n, room = len(first), np.max(outgoing_at[1:] - outgoing_at[:-1])
    starts = -np.expm1(-unprompted_rates)
    starts[end + 1] = 1.0
    unstarted = np.exp(unprompted_rates - np.cumsum(unprompted_rates))
    told_in, told_out = (told.copy(), told.copy()) if retry else (told, told)
    last_delay = len(told) - 1

    widest = np.max(offsets[1:] - offsets[:-1])
    escapes, hazards = np.empty(room), np.empty(room)  # of each arc into the node, by tick
    product, level, survival = np.empty(widest), np.empty(widest), np.empty(widest)
    explained, needs_teller, later = np.empty(widest), np.empty(widest), np.empty(widest + 1)
    draws, unbeaten = np.empty((widest, len(_POINTS))), np.empty((widest, len(_POINTS)))
    moved, n_heard, starts_moved, n_starts, work = 0.0, 1.0, 0.0, _TINY, 0

    for turn in range(n):
        node = n - 1 - turn if backwards else turn
        own, earliest, width = offsets[node], first[node], last[node] - first[node] + 1
        first_arc, degree = indptr[node], indptr[node + 1] - indptr[node]
        if earliest > end and not counting:
            tick_beliefs[own] = 1
            continue
        work += (degree + 2) * (4 * width + 6)

        # Gather: what each neighbour's message makes of each tick.
        for s in range(width):
            product[s], level[s], survival[s] = 1.0, 0.0, 1.0
        for k in range(degree):
            arc = first_arc + k
            other = neighbours[arc]
            incoming, their_width = incoming_at[arc], last[other] - first[other] + 1
            inward, outward = np.float64(strengths[arc, 0]), np.float64(strengths[arc, 1])
            if retry:
                _fill_retries(told_in, inward)
                _fill_retries(told_out, outward)
                inward = outward = np.float64(1)
                work += last_delay
            ever_in, ever_out = told_in[last_delay], told_out[last_delay]
            total = 0.0
            for a in range(their_width):
                total += messages[incoming + a, 0]
            split, earlier = 0, 0.0  # how many of their ticks come before ours, and their weight
            for s in range(width):
                same = earliest + s - first[other]  # our tick, counted from their first
                while split < min(same, their_width):
                    earlier += messages[incoming + split, 0]
                    split += 1
                # As if every arc had had its full chance; then mend those within reach.
                escape = earlier * (1 - inward * ever_in)
                escape += max(total - earlier, 0.0) * (1 - outward * ever_out)
                hit = 0.0
                for a in range(max(same - reach, 0), split):
                    share, before = inward * messages[incoming + a, 0], told_in[same - a - 1]
                    escape += share * (ever_in - before)
                    hit += share * (told_in[same - a] - before)
                for a in range(split, min(same + reach + 1, their_width)):
                    before = told_out[max(a - same - 1, 0)]
                    escape += outward * messages[incoming + a, 0] * (ever_out - before)
                    escape += outward * messages[incoming + a, 1] * (told_out[a - same] - before)
                work += min(their_width, 2 * reach + 1)
                escape = max(escape, _TINY)
                hazard = min(hit / escape, SUREST)
                escapes[k * width + s], hazards[k * width + s] = escape, hazard
                survival[s] *= 1 - hazard
                if survival[s] < _TINY:
                    survival[s] = 0.0
                product[s] *= escape
                if not 1e-200 < product[s] < 1e200:
                    level[s] += np.log(product[s])
                    product[s] = 1.0

        # The node's own belief.
        top = -1e300
        for s in range(width):
            if width > 1:
                prior = weights[rows[node] + earliest + s] * unstarted[earliest + s]
                level[s] += np.log(product[s] * prior + 1e-300)
            top = max(top, level[s])
        has_parent, parent = parents[node] != NO_PARENT, parent_arcs[node] - first_arc
        total = 0.0
        for s in range(width):
            level[s] = np.exp(max(level[s] - top, -300.0))
            if has_parent:
                # Tellers that succeed together draw lots: integrate over the parent's draw.
                total_hazard = _TINY
                for k in range(degree):
                    total_hazard += hazards[k * width + s]
                span = min(1.0, 12 / total_hazard)
                winning = 0.0
                for q in range(len(_POINTS)):
                    draws[s, q] = span * _POINTS[q]
                    unbeaten[s, q] = span * _WEIGHTS[q] * (1 - starts[earliest + s])
                    for k in range(degree):
                        if k != parent:
                            unbeaten[s, q] *= 1 - draws[s, q] * hazards[k * width + s]
                    winning += unbeaten[s, q]
                product[s] = hazards[parent * width + s] if parent >= 0 else 0.0
                explained[s] = level[s] * (product[s] * winning + MISREPORTED)
                work += 8 * degree
            else:
                explained[s] = level[s] * (
                    starts[earliest + s] + (1 - starts[earliest + s]) * (1 - survival[s])
                )
            total += explained[s]
        for s in range(width):
            belief, started = explained[s] / total, 0.0
            if earliest + s <= end:
                started = 0.0 if has_parent else level[s] * starts[earliest + s] / total
                moved += abs(belief - tick_beliefs[own + s])
                starts_moved += abs(started - unprompted[own + s])
                n_heard, n_starts = n_heard + belief, n_starts + started
                counts.hearings[earliest + s] += belief
                counts.starts[earliest + s] += started
            # Subnormal numbers are slow.
            tick_beliefs[own + s] = belief if belief > _TINY else 0.0
            unprompted[own + s] = started if started > _TINY else 0.0

        if len(tellers) and not has_parent:
            for s in range(min(width, end + 1 - earliest)):
                # Tellers that succeed together share the credit by their rates.
                total = _TINY
                for k in range(degree):
                    total -= np.log1p(-hazards[k * width + s])
                share = (tick_beliefs[own + s] - unprompted[own + s]) / total
                for k in range(degree):
                    tellers[first_arc + k] -= share * np.log1p(-hazards[k * width + s])

        # Send: the same belief, less each neighbour's own part in it.
        for k in range(degree):
            total, evidence_mass = 0.0, 0.0
            for s in range(width):
                hazard = hazards[k * width + s]
                if not has_parent:
                    needs_teller[s] = (1 - starts[earliest + s]) * min(
                        survival[s] / (1 - hazard), 1.0
                    )
                    explained[s] = max(1 - needs_teller[s], starts[earliest + s])
                else:
                    explained[s], needs_teller[s] = MISREPORTED, 0.0
                    for q in range(len(_POINTS)):
                        if k == parent:
                            needs_teller[s] += unbeaten[s, q]
                        else:
                            part = product[s] * unbeaten[s, q] / (1 - draws[s, q] * hazard)
                            explained[s] += part
                            needs_teller[s] -= part * draws[s, q]
                evidence_mass += level[s] * (explained[s] + needs_teller[s] * hazard)
                rest = level[s] / escapes[k * width + s]
                explained[s] *= rest
                needs_teller[s] *= rest
                total += explained[s] + abs(needs_teller[s])
            for s in range(width):
                at = outgoing_at[node] + k * width + s
                _keep(messages, at, 0, explained[s] / total, damped)
                _keep(messages, at, 1, needs_teller[s] / total, damped)

            arc = first_arc + k
            inward = np.float64(strengths[arc, 0])
            if not counting or inward == 0:
                continue
            # Count: how long the arc into this node waited, and whether it fired.
            other, incoming = neighbours[arc], incoming_at[arc]
            later[width] = 0.0
            for s in range(width - 1, -1, -1):
                later[s] = later[s + 1] + explained[s]
            for a in range(last[other] - first[other] + 1):
                same = first[other] + a - earliest  # their tick, counted from our first
                share = messages[incoming + a, 0] / evidence_mass
                for s in range(max(same + 1, 0), min(same + reach + 1, width)):
                    delay = min(s, end - earliest) - same
                    within = inward * (told[delay] - told[s - same - 1])
                    waited = (
                        explained[s] * (1 - inward * told[s - same - 1]) + needs_teller[s] * within
                    )
                    counts.exits[delay] += share * waited
                    counts.tellings[delay] += share * (explained[s] + needs_teller[s]) * within
                beyond = later[min(max(same + reach + 1, 0), width)]
                counts.exits[reach] += share * beyond * (1 - inward * told[last_delay])
                work += min(reach, width) + 2
    return max(moved / n_heard, starts_moved / n_starts), work
