"""Metropolis-Hastings moves of one node's time, or of a few nodes' together."""

import math
from random import gauss, random

import numpy as np

from ginsd.detection.posterior.sampler.compiled import kernel
from ginsd.detection.posterior.sampler.density import UNLIKELY, log_recovery, sighting_chance
from ginsd.detection.posterior.sampler.laws import NEVER, delay_density, draw_delay, draw_lag
from ginsd.detection.posterior.sampler.retiming import commit, weigh
from ginsd.detection.posterior.sampler.state import (
    RECOVERY,
    SCALE,
    Chain,
    lag_law,
    telling_law,
)
from ginsd.observation import HEARD, NOT_HEARD, UNKNOWN

_BLIND = 0.15  # the share of jumps that go to any time, and not to a delay from a neighbour's


@kernel
def accepted(gain: float) -> bool:
    return gain >= 0 or (gain > -40 and random() < math.exp(gain))


@kernel
def pick(count: int) -> int:
    return int(random() * count)


@kernel
def is_pinned(chain: Chain, node: np.record) -> bool:
    """Whether the evidence leaves it only one time."""
    exact_step = node.timed and chain.setting.step > 0 and not chain.setting.time_noise
    return node.state == NOT_HEARD or exact_step


@kernel
def move_node(chain: Chain, i: int) -> None:
    """One move, of a kind that is drawn whatever the node's time, so that each is reversible."""
    node, setting, choice = chain.nodes[i], chain.setting, random()
    chain.scalars[0].work += 30
    time, correction = node.time, 0.0
    if node.state == UNKNOWN and choice < 0.5:
        # Switch between having heard and not.
        time = _jump(chain, node) if node.time == NEVER else NEVER
        correction = _log_jump(chain, node, node.time) - _log_jump(chain, node, time)
    elif node.time == NEVER:
        return
    elif choice > 0.75:
        time += _nudge(chain)
    elif node.timed and not setting.step and choice < 0.65:
        lag = lag_law(chain)
        time = node.low + random() * (node.high - node.low) - draw_lag(lag, 0.0, math.inf)
        before, after = sighting_chance(lag, node, node.time), sighting_chance(lag, node, time)
        correction = math.log((before + UNLIKELY) / (after + UNLIKELY))
    else:
        time = _jump(chain, node)
        correction = _log_jump(chain, node, node.time) - _log_jump(chain, node, time)
    if time == node.time or not _allowed(chain, node, time):
        return
    recovery = node.recovery
    if chain.rates[RECOVERY].value and (max(time, node.time) == NEVER or random() < 0.5):
        recovery, more = _redraw_recovery(chain, node, time)
        correction += more
    if time <= recovery and accepted(weigh(chain, i, time, recovery) + correction):
        commit(chain, i, time, recovery)


@kernel
def move_recovery(chain: Chain, i: int) -> None:
    node = chain.nodes[i]
    if node.time < NEVER and (node.recovered or node.state == UNKNOWN):
        recovery, correction = _redraw_recovery(chain, node, node.time)
        if accepted(weigh(chain, i, node.time, recovery) + correction):
            commit(chain, i, node.time, recovery)


@kernel
def swap(chain: Chain, i: int, j: int, correction: float) -> bool:
    """Let j take the place of i, which is first, and i that of j."""
    one, other = chain.nodes[i], chain.nodes[j]
    early, late, old_recovery = one.time, other.time, other.recovery
    chain.scalars[0].work += 30
    if early == late or not (_allowed(chain, one, late) and _allowed(chain, other, early)):
        return False
    recovery, more = _redraw_recovery(chain, other, early)
    gain = correction + more + weigh(chain, j, early, recovery)
    commit(chain, j, early, recovery)
    recovery, more = _redraw_recovery(chain, one, late)
    if accepted(gain + more + weigh(chain, i, late, recovery)):
        commit(chain, i, late, recovery)
        return True
    weigh(chain, j, late, old_recovery)
    commit(chain, j, late, old_recovery)
    return False


@kernel
def shift_family(chain: Chain, family: np.ndarray, old_times: np.ndarray) -> None:
    """Nodes that named parents join hold one another in place, so move them as one."""
    shift, gain, moved = _nudge(chain), 0.0, 0
    for i in family:
        node = chain.nodes[i]
        time = node.time + shift
        if not (time <= node.recovery and _allowed(chain, node, time)):
            return
    for k in range(len(family)):
        i = family[k if shift < 0 else -1 - k]
        node = chain.nodes[i]
        old_times[i] = node.time
        gain += weigh(chain, i, node.time + shift, node.recovery)
        if gain == -math.inf:
            break
        commit(chain, i, node.time + shift, node.recovery)
        moved += 1
    if not accepted(gain):
        for k in range(moved - 1, -1, -1):
            i = family[k if shift < 0 else -1 - k]
            weigh(chain, i, old_times[i], chain.nodes[i].recovery)
            commit(chain, i, old_times[i], chain.nodes[i].recovery)


@kernel
def _allowed(chain: Chain, node: np.record, time: float) -> bool:
    if time == NEVER:
        return node.state != HEARD
    scalars = chain.scalars[0]
    if node.state == NOT_HEARD or (chain.setting.start_known and time < scalars.start):
        return False
    return time <= scalars.now and sighting_chance(lag_law(chain), node, time) > 0


@kernel
def _nudge(chain: Chain) -> float:
    """Symmetric, and of any size from a small part of a delay to a few."""
    size = gauss(0.0, chain.rates[SCALE].value * (0.05 + random() ** 2))
    return math.copysign(np.floor(abs(size)) + 1, size) if chain.setting.step else size


@kernel
def _blind_range(chain: Chain) -> tuple[float, float]:
    """Its beginning and its length. It must not depend on any node's time."""
    setting, scalars = chain.setting, chain.scalars[0]
    low = scalars.start if setting.start_known else setting.first_record - setting.span
    return low, max(scalars.now + setting.step - low, 1e-9)


@kernel
def _jump(chain: Chain, node: np.record) -> float:
    """A time that is a delay before or after that of a neighbour who has heard."""
    if not node.heard_neighbours or random() < _BLIND:
        low, length = _blind_range(chain)
        return low + (np.floor(random() * length) if chain.setting.step else random() * length)
    skip, delay = pick(node.heard_neighbours), draw_delay(telling_law(chain))
    for link in chain.links[node.first_link : node.end_link]:
        time = chain.nodes[link.other].time
        skip -= time < NEVER
        if skip < 0:
            break
    return time + delay if random() < 0.5 else time - delay


@kernel
def _log_jump(chain: Chain, node: np.record, time: float) -> float:
    """The density with which `_jump` gives this time."""
    if not time <= chain.scalars[0].now:
        return 0.0
    low, length = _blind_range(chain)
    blind = 1 / length if time >= low else 0.0
    if not node.heard_neighbours:
        return math.log(blind + UNLIKELY)
    law, near = telling_law(chain), 0.0
    for link in chain.links[node.first_link : node.end_link]:
        other = chain.nodes[link.other].time
        near += delay_density(law, abs(time - other)) if other < NEVER else 0.0
    chain.scalars[0].work += 30 + 3 * (node.end_link - node.first_link)
    return math.log(_BLIND * blind + (1 - _BLIND) * near / (2 * node.heard_neighbours) + UNLIKELY)


@kernel
def _redraw_recovery(chain: Chain, node: np.record, time: float) -> tuple[float, float]:
    """A recovery from its law, given what is seen; and the Hastings correction for that."""
    rate, now = chain.rates[RECOVERY].value, chain.scalars[0].now
    if not rate or (node.state == HEARD and not node.recovered):
        return NEVER, 0.0
    chance, correction = 1.0, 0.0
    if node.recovered:
        chance = -math.expm1(-rate * (now - time))
        correction = math.log(chance / -math.expm1(-rate * (now - node.time)))
    recovery = time - math.log1p(-random() * chance) / rate
    recovery = recovery if recovery <= now else NEVER
    correction += log_recovery(chain, node.time, node.recovery)
    return recovery, correction - log_recovery(chain, time, recovery)
