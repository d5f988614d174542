"""Giving one node another time: what that does to the density, at the cost of its degree."""

import math

import numpy as np

from ginsd.detection.posterior.sampler.compiled import kernel
from ginsd.detection.posterior.sampler.density import (
    UNLIKELY,
    background_at,
    hearing,
    log_recovery,
    log_start,
    multiply,
    sighting_chance,
    sources_from,
)
from ginsd.detection.posterior.sampler.laws import NEVER, Telling, survival_and_hazard
from ginsd.detection.posterior.sampler.state import DECAY, SOURCES, Chain, lag_law, telling_law
from ginsd.observation import UNKNOWN

_FURTHEST_START = 25  # decays; beyond that, the hazard from outside loses its digits


@kernel
def contact(
    law: Telling, link: np.record, other: np.record, time: float, recovery: float, now: float
) -> tuple[float, float, float]:
    """Between a node and a neighbour: the survival, and the hazards inwards and outwards."""
    if time == other.time:
        return 1.0, 0.0, 0.0
    tells = time < other.time
    earlier, later = min(time, other.time), max(time, other.time)
    until = min(now, recovery if tells else other.recovery)
    strength = link.outward if tells else link.inward
    survival, hazard = survival_and_hazard(law, strength, min(later - law.step, until) - earlier)
    hazard = hazard if later <= until else 0.0
    return survival, 0.0 if tells else hazard, hazard if tells else 0.0


@kernel
def weigh(chain: Chain, i: int, time: float, recovery: float) -> float:
    """The gain in log density if node i heard and recovered then. `commit` makes it so."""
    scalars, nodes, law = chain.scalars[0], chain.nodes, telling_law(chain)
    node, now = nodes[i], scalars.now
    gain, ratio, hazard, from_parent, refusals = 0.0, 1.0, 0.0, 0.0, node.refusals
    for k in range(node.end_link - node.first_link):
        link = chain.links[node.first_link + k]
        other = nodes[link.other]
        if other.time == NEVER and link.outward == 1:
            refusals, chain.changes[k] = refusals + 1, 0.0
            continue
        old_survival, _, old_outward = contact(law, link, other, node.time, node.recovery, now)
        survival, inward, outward = contact(law, link, other, time, recovery, now)
        hazard += inward
        if link.other == node.parent:
            from_parent = inward
        change = chain.changes[k] = outward - old_outward
        if change:
            before = hearing(other, other.hazard, other.from_parent, other.background, law.step)
            its_parent = outward if other.parent == i else other.from_parent
            its_hazard = max(other.hazard + change, 0.0)
            after = hearing(other, its_hazard, its_parent, other.background, law.step)
            survival, old_survival = survival * after, old_survival * before
        gain, ratio = multiply(gain, ratio, survival / old_survival)
        scalars.work += 20 if law.step else 10

    background, exposure = background_at(chain, time)
    lag, waiting = lag_law(chain), 1.0
    if time < NEVER:
        heard = hearing(node, hazard, from_parent, background, law.step)
        gain, ratio = multiply(gain, ratio, heard * (sighting_chance(lag, node, time) + UNLIKELY))
        waiting = survival_and_hazard(law, 1.0, min(now, recovery) - time)[0]
    if node.time < NEVER:
        heard = hearing(node, node.hazard, node.from_parent, node.background, law.step)
        ratio /= heard * (sighting_chance(lag, node, node.time) + UNLIKELY)
        waiting /= survival_and_hazard(law, 1.0, min(now, node.recovery) - node.time)[0]
    gain += math.log(ratio) + (refusals * math.log(waiting) if refusals else 0.0)
    gain += (node.exposure if node.time < NEVER else background_at(chain, NEVER)[1]) - exposure
    gain += log_recovery(chain, time, recovery) - log_recovery(chain, node.time, node.recovery)
    if node.state == UNKNOWN:
        started = int(time == scalars.start) - int(node.time == scalars.start)
        gain += started * chain.setting.log_hiding

    scalars.new_hazard, scalars.new_from_parent = hazard, from_parent
    scalars.new_background, scalars.new_exposure = background, exposure
    scalars.work += 110 + 2 * (node.end_link - node.first_link)
    return gain + _weigh_start(chain, i, time)


@kernel
def _weigh_start(chain: Chain, i: int, time: float) -> float:
    """The rumor begins when its first node hears, so a move may shift that too."""
    scalars = chain.scalars[0]
    start = min(scalars.start, time)
    if chain.nodes[i].time == start < time and scalars.at_start == 1:
        start = time
        for j in range(len(chain.nodes)):
            start = min(start, chain.nodes[j].time if j != i else NEVER)
        scalars.work += len(chain.nodes)
    scalars.new_start = start
    if start == scalars.start:
        return 0.0
    too_far = abs(start - scalars.start) > _FURTHEST_START * chain.rates[DECAY].value
    if chain.setting.start_known or too_far:
        return -math.inf
    return log_start(chain, start) - log_start(chain, scalars.start)


@kernel
def commit(chain: Chain, i: int, time: float, recovery: float) -> None:
    """Make the move that was last weighed."""
    scalars, node = chain.scalars[0], chain.nodes[i]
    newly = int(time < NEVER) - int(node.time < NEVER)
    for k in range(node.end_link - node.first_link):
        other, change = chain.nodes[chain.links[node.first_link + k].other], chain.changes[k]
        other.heard_neighbours += newly
        other.hazard = max(other.hazard + change, 0.0)
        if other.parent == i:
            other.from_parent = max(other.from_parent + change, 0.0)
    scalars.work += 2 * (node.end_link - node.first_link)
    scalars.at_start += int(time == scalars.start) - int(node.time == scalars.start)
    node.time, node.recovery = time, recovery
    node.hazard, node.from_parent = scalars.new_hazard, scalars.new_from_parent
    node.background, node.exposure = scalars.new_background, scalars.new_exposure
    if scalars.new_start != scalars.start:
        chain.rates[SOURCES].value = sources_from(chain, scalars.new_start)
        find_start(chain)


@kernel
def find_start(chain: Chain) -> None:
    scalars, start, count = chain.scalars[0], NEVER, 0
    for node in chain.nodes:
        count = 1 if node.time < start else count + (node.time == start)
        start = min(start, node.time)
    scalars.start, scalars.at_start = start, count
    scalars.work += len(chain.nodes)
