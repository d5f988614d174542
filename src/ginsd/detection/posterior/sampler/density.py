"""The log density of a chain's whole state, up to a constant, in parts."""

import math

import numpy as np

from ginsd.detection.posterior.sampler.compiled import kernel
from ginsd.detection.posterior.sampler.laws import (
    NEVER,
    Lag,
    background_hazards,
    record_chance,
    survival_and_hazard,
    tabulate,
    weigh_crowding,
)
from ginsd.detection.posterior.sampler.state import (
    DECAY,
    RECOVERY,
    SHAPE,
    SOURCES,
    Chain,
    background_law,
    lag_law,
    telling_law,
)
from ginsd.observation import NO_PARENT

# What a move makes stale. Any part that is not named keeps its value.
WAITS, ARCS, BACKGROUND, RECORDS = 1, 2, 4, 8
EVERYTHING = WAITS | ARCS | BACKGROUND | RECORDS

NO_HEAD = -1
UNLIKELY = 1e-200  # in place of 0, so that a chain can leave a state that is impossible
INEXPLICABLE = 1e-20  # likewise, of a hearing that nothing explains
_END_WIDTH = 0.5  # of the priors of the start and of now, in spans


@kernel
def hearing(
    node: np.record, hazard: float, from_parent: float, background: float, step: float
) -> float:
    """The density of hearing at its time, given these hazards; in steps, the chance."""
    total = hazard + background
    kept = total if node.parent == NO_PARENT else from_parent
    return (kept * -math.expm1(-total) / total if step and kept > 0 else kept) + INEXPLICABLE


@kernel
def background_at(chain: Chain, time: float) -> tuple[float, float]:
    """The hazard from outside and along missing edges, and the exposure to it until then."""
    time = min(time, chain.scalars[0].now + chain.setting.step)
    outside, missing, exposure = background_hazards(background_law(chain), time)
    return outside + missing, exposure


@kernel
def sighting_chance(law: Lag, node: np.record, time: float) -> float:
    """Of the node's record, if it heard at this time."""
    if node.timed:
        return record_chance(law, node.low - time, node.high - time)
    return 1.0 if time < node.high or time == NEVER else 0.0


@kernel
def log_recovery(chain: Chain, time: float, recovery: float) -> float:
    rate = chain.rates[RECOVERY].value
    if not rate or time == NEVER:
        return 0.0
    if recovery == NEVER:
        return -rate * (chain.scalars[0].now - time)
    return math.log(rate) - rate * (recovery - time)


@kernel
def sources_from(chain: Chain, start: float) -> float:
    """ρ, if the rumor began at `start` and the hazard from outside stayed as it is."""
    rates = chain.rates
    return rates[SOURCES].value * math.exp((chain.scalars[0].start - start) / rates[DECAY].value)


@kernel
def log_start(chain: Chain, start: float) -> float:
    """All terms that depend on when the rumor began."""
    setting = chain.setting
    background, exposure = background_at(chain, start)
    # Given that somebody heard then. Nobody was exposed before.
    somebody = setting.n_nodes * background
    total = setting.n_nodes * exposure
    total -= math.log((-math.expm1(-somebody) if setting.step else somebody) + UNLIKELY)
    total += _log_prior(chain.rates[SOURCES], sources_from(chain, start))
    return total + _log_student((start - setting.first_record) / (_END_WIDTH * setting.span))


@kernel
def _log_prior(rate: np.record, value: float) -> float:
    if not rate.deviation:
        return 0.0
    distance = (math.log(value) - rate.centre) / rate.deviation
    return _log_student(distance) if rate.heavy else -(distance**2) / 2


@kernel
def _log_student(distance: float) -> float:
    """With three degrees of freedom."""
    return -2 * math.log1p(distance**2 / 3)


@kernel
def list_heard(chain: Chain) -> None:
    count = 0
    for i in range(len(chain.nodes)):
        chain.heard[count] = i
        count += chain.nodes[i].time < NEVER
    chain.scalars[0].n_heard = count
    chain.scalars[0].work += len(chain.nodes)


@kernel
def log_density(chain: Chain, stale: int | np.int64) -> float:
    """Needs `list_heard`. Leaves every node's hazards up to date."""
    scalars, setting = chain.scalars[0], chain.setting
    if stale & WAITS:
        _list_waits(chain)
    if stale & ARCS:
        scalars.arcs = _log_survival(chain)
    if stale & BACKGROUND:
        scalars.background = _log_background(chain)
    if stale & RECORDS:
        scalars.records = _log_records(chain)
    total, product = scalars.arcs + scalars.background + scalars.records, 1.0
    for i in chain.heard[: scalars.n_heard]:
        node = chain.nodes[i]
        heard = hearing(node, node.hazard, node.from_parent, node.background, setting.step)
        total, product = multiply(total, product, heard)
    for k in range(len(chain.rates)):
        total += _log_prior(chain.rates[k], chain.rates[k].value) if k != SOURCES else 0.0
    total += _log_student((scalars.now - setting.last_record) / (_END_WIDTH * setting.span))
    scalars.work += 200 + scalars.n_heard * (12 if setting.step else 2)
    return total + math.log(product) + log_start(chain, scalars.start)


@kernel
def multiply(total: float, product: float, factor: float) -> tuple[float, float]:
    """A long product, as a logarithm and a rest, so that few logarithms are taken."""
    product *= factor
    return (total, product) if 1e-90 < product < 1e90 else (total + math.log(product), 1.0)


@kernel
def _list_waits(chain: Chain) -> None:
    """How long each arc out of those who heard went without firing."""
    scalars, step, waits, size = chain.scalars[0], chain.setting.step, chain.waits, 0
    for i in chain.heard[: scalars.n_heard]:
        node = chain.nodes[i]
        refusals, until = node.refusals, min(scalars.now, node.recovery)
        for link in chain.links[node.first_link : node.end_link]:
            time = chain.nodes[link.other].time
            alike = (time > until) & (link.outward == 1)
            wait = waits[size]  # written, then kept or not: a branch would be unpredictable
            wait.waited, wait.strength = min(time - step, until) - node.time, link.outward
            wait.count, wait.teller = 1, i
            wait.head = np.int32(link.other) if time <= until else NO_HEAD
            size += (time > node.time) & (link.outward != 0) & (not alike)
            refusals += alike
        wait = waits[size]
        wait.waited, wait.strength, wait.count = until - node.time, 1, refusals
        wait.teller, wait.head = i, NO_HEAD
        size += refusals > 0
        scalars.work += 8 + 2 * (node.end_link - node.first_link)
    scalars.n_waits = size


@kernel
def _log_survival(chain: Chain) -> float:
    scalars, shape = chain.scalars[0], chain.rates[SHAPE].value
    if scalars.tabulated != shape:
        tabulate(chain.table, shape)
        scalars.tabulated = shape
        scalars.work += 4 * len(chain.table)
    for i in chain.heard[: scalars.n_heard]:
        chain.nodes[i].hazard = chain.nodes[i].from_parent = 0.0
    law, total, product = telling_law(chain), 0.0, 1.0
    for wait in chain.waits[: scalars.n_waits]:
        survival, hazard = survival_and_hazard(law, wait.strength, wait.waited)
        if wait.count > 1:
            total += wait.count * math.log(survival)
        else:
            total, product = multiply(total, product, survival)
        if wait.head == NO_HEAD:
            continue
        head = chain.nodes[wait.head]
        head.hazard += hazard
        if head.parent == wait.teller:
            head.from_parent = hazard
    scalars.work += scalars.n_waits * (8 if law.step else 5)
    return total + math.log(product)


@kernel
def _log_background(chain: Chain) -> float:
    scalars = chain.scalars[0]
    weigh_crowding(chain.curve, chain.rates[DECAY].value)
    total = -(chain.setting.n_nodes - scalars.n_heard) * background_at(chain, NEVER)[1]
    for i in chain.heard[: scalars.n_heard]:
        node = chain.nodes[i]
        node.background, node.exposure = background_at(chain, node.time)
        total -= node.exposure
    scalars.work += 16 * scalars.n_heard + 8 * len(chain.curve)
    return total


@kernel
def _log_records(chain: Chain) -> float:
    """With the recoveries."""
    scalars, law, total, product = chain.scalars[0], lag_law(chain), 0.0, 1.0
    for i in chain.heard[: scalars.n_heard]:
        node = chain.nodes[i]
        total += log_recovery(chain, node.time, node.recovery)
        total, product = multiply(total, product, sighting_chance(law, node, node.time) + UNLIKELY)
    scalars.work += 5 * scalars.n_heard
    return total + math.log(product)
