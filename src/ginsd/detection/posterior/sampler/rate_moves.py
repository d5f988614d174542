"""Moves of the rates and of now. Some carry the times along, which would otherwise hold them."""

import math
from random import gauss, random

import numpy as np

from ginsd.detection.posterior.sampler.compiled import kernel
from ginsd.detection.posterior.sampler.density import (
    ARCS,
    BACKGROUND,
    EVERYTHING,
    RECORDS,
    UNLIKELY,
    WAITS,
    log_density,
    sighting_chance,
)
from ginsd.detection.posterior.sampler.laws import MAX_SHAPE, NEVER, Lag, draw_lag
from ginsd.detection.posterior.sampler.node_moves import accepted
from ginsd.detection.posterior.sampler.state import (
    DECAY,
    MISSING,
    RATES,
    SHAPE,
    SOURCES,
    Chain,
    Setting,
    lag_law,
)

# What a move does besides scaling rates.
RATES_ALONE, TRADE, SCALE_LAGS, MOVE_NOW, STRETCH_END, STRETCH_START = range(6)
MOVE = np.dtype(
    [
        ("direction", "f8", len(RATES)),  # in the logarithms of the rates
        ("kind", "i8"),
        ("stale", "i8"),
        ("size", "f8"),
    ]
)
_ACCEPTANCE = 0.35
_WINDOWS = 100.0  # the end of the rumor is stretched over a span, or over so much less
_LONGEST = 1000  # spans, that a rumor may last
_FURTHEST = 10  # deviations


def list_moves(rates: np.ndarray, setting: Setting) -> np.ndarray:
    """Those that this problem has a use for. A move needs the first rate that it names."""
    continuous, free = not setting.step, dict(zip(RATES, rates["deviation"] > 0, strict=True))
    moves: list[tuple[dict[str, float], int, int, bool]] = [
        ({"odds": 1}, RATES_ALONE, ARCS, True),
        ({"scale": 1}, RATES_ALONE, ARCS, True),
        # Early in a rumor, more arcs that are slower look much like fewer that are quicker.
        ({"scale": 1, "odds": 2}, RATES_ALONE, ARCS, True),
        ({"shape": 1}, RATES_ALONE, ARCS, True),
        ({"closure": 1}, RATES_ALONE, ARCS, True),
        ({"missing": 1}, RATES_ALONE, BACKGROUND, True),
        ({"sources": 1}, RATES_ALONE, BACKGROUND, True),
        ({"decay": 1}, RATES_ALONE, BACKGROUND, True),
        ({"decay": 1, "sources": 1}, RATES_ALONE, BACKGROUND, True),
        ({"sources": 1, "missing": -1}, TRADE, BACKGROUND, free["missing"]),
        ({"recovery": 1}, RATES_ALONE, RECORDS, True),
        ({"lag": 1}, RATES_ALONE, RECORDS | BACKGROUND, True),
        ({"lag": 1}, SCALE_LAGS, EVERYTHING, True),
        ({}, MOVE_NOW, EVERYTHING, not setting.now_known),
        ({}, STRETCH_END, EVERYTHING, continuous and not setting.now_known),
        ({}, STRETCH_START, EVERYTHING, continuous and not setting.start_known),
        (
            {"odds": -2},
            STRETCH_START,
            EVERYTHING,
            continuous and not (setting.start_known or setting.has_unit),
        ),
    ]
    rows = [
        ([direction.get(name, 0) * free[name] for name in RATES], kind, stale, 0.3)
        for direction, kind, stale, wanted in moves
        if wanted and all(free[name] for name in list(direction)[:1])
    ]
    return np.array(rows, MOVE)


@kernel
def move_rates(chain: Chain, moves: np.ndarray, saved: np.ndarray, adaptation: float) -> None:
    """Try each move once, and bring its size towards that at which a third are accepted."""
    scalars, rates = chain.scalars[0], chain.rates
    heard = chain.heard[: scalars.n_heard]
    current, stale = log_density(chain, np.int64(EVERYTHING)), 0
    for move in moves:
        change, start, now, lag = gauss(0.0, move.size), scalars.start, scalars.now, lag_law(chain)
        for rate in rates:
            rate.before = rate.value
        _change_rates(chain, move, change)
        correction = 0.0 if _in_range(rates) else -math.inf
        if move.stale & WAITS:
            for i in heard:
                saved[i, 0], saved[i, 1] = chain.nodes[i].time, chain.nodes[i].recovery
            correction += _move_times(chain, move.kind, change, lag)
        proposed = -math.inf
        if correction > -math.inf:
            proposed, stale = log_density(chain, move.stale | stale), move.stale
        taken = accepted(proposed - current + correction)
        move.size = min(move.size * math.exp(adaptation * (taken - _ACCEPTANCE)), 3.0)
        if taken:
            current, stale = proposed, 0
            continue
        for rate in rates:
            rate.value = rate.before
        scalars.start, scalars.now = start, now
        if move.stale & WAITS:
            for i in heard:
                chain.nodes[i].time, chain.nodes[i].recovery = saved[i, 0], saved[i, 1]
    if stale:
        log_density(chain, stale)


@kernel
def _in_range(rates: np.ndarray) -> bool:
    """Heavy tails would let ρ and τ wander to where floats lose their digits."""
    for rate in rates:
        if rate.heavy and abs(math.log(rate.value) - rate.centre) > _FURTHEST * rate.deviation:
            return False
    return rates[SHAPE].value <= MAX_SHAPE


@kernel
def _change_rates(chain: Chain, move: np.record, change: float) -> None:
    rates, before = chain.rates, _unprompted(chain)
    for k in range(len(rates)):
        if move.direction[k]:
            rates[k].value *= math.exp(change * move.direction[k])
    if move.kind == TRADE:
        # Sources take the place of missing edges, or the reverse, and as many hear by the two.
        factor = before / _unprompted(chain)
        rates[SOURCES].value *= factor
        rates[MISSING].value *= factor


@kernel
def _unprompted(chain: Chain) -> float:
    """About how many hear with no arc to tell them."""
    rates, setting = chain.rates, chain.setting
    arrived = rates[SOURCES].value * -math.expm1(-setting.span / rates[DECAY].value)
    return arrived + rates[MISSING].value * setting.contacts


@kernel
def _move_times(chain: Chain, kind: int, change: float, old_lag: Lag) -> float:
    """Returns the Hastings correction, with the Jacobian; -inf if the new state is impossible."""
    scalars, setting, start = chain.scalars[0], chain.setting, chain.scalars[0].start
    quiet, correction = scalars.now - _find_ends(chain), 0.0  # the time since the last event
    if kind == SCALE_LAGS:
        correction = _scale_lags(chain, old_lag)
    elif kind == STRETCH_START:
        pivot = setting.first_record if setting.has_unit else setting.last_record
        correction = _stretch(chain, pivot, -1.0, change)
    elif kind == STRETCH_END:
        # The window is log-uniform, and so as likely to be drawn for the way back.
        place, width = random(), change / math.log(_WINDOWS)
        window = setting.span * _WINDOWS ** (place - 1)
        correction = _stretch(chain, scalars.now - quiet - window, 1.0, change)
        correction += -change if 0 < place + width < 1 else -math.inf
    elif setting.step:
        quiet += math.copysign(1.0, change)
    else:
        quiet, correction = quiet * math.exp(change), change
    latest = _find_ends(chain)
    if not setting.now_known:
        scalars.now = latest + quiet
        if scalars.now < setting.earliest_now:
            return -math.inf
    if latest > scalars.now or (setting.start_known and scalars.start != start):
        return -math.inf
    return correction if scalars.now - scalars.start < _LONGEST * setting.span else -math.inf


@kernel
def _find_ends(chain: Chain) -> float:
    """Set the start, and return the time of the last hearing or recovery."""
    scalars, start, latest = chain.scalars[0], NEVER, -math.inf
    for i in chain.heard[: scalars.n_heard]:
        node = chain.nodes[i]
        start = min(start, node.time)
        latest = max(latest, node.time if node.recovery == NEVER else node.recovery)
    scalars.start = start
    scalars.work += 4 * scalars.n_heard
    return latest


@kernel
def _scale_lags(chain: Chain, old: Lag) -> float:
    """Every lag grows with the median. Those without a record go along by as much as it does."""
    scalars, new, correction = chain.scalars[0], lag_law(chain), 0.0
    for i in chain.heard[: scalars.n_heard]:
        node, shift = chain.nodes[i], old.median - new.median
        if chain.setting.start_known and node.time == scalars.start:
            continue
        if node.timed:
            shift *= draw_lag(old, node.low - node.time, node.high - node.time) / old.median
            before = sighting_chance(old, node, node.time) + UNLIKELY
            correction += math.log(
                before / (sighting_chance(new, node, node.time + shift) + UNLIKELY)
            )
        node.time, node.recovery = node.time + shift, node.recovery + shift
    scalars.work += 25 * scalars.n_heard
    return correction


@kernel
def _stretch(chain: Chain, pivot: float, side: float, change: float) -> float:
    """Scale the times on one side of the pivot."""
    factor, count = math.exp(change), 0
    for i in chain.heard[: chain.scalars[0].n_heard]:
        node = chain.nodes[i]
        if (node.time - pivot) * side > 0:
            node.time, count = pivot + (node.time - pivot) * factor, count + 1
        if node.recovery < NEVER and (node.recovery - pivot) * side > 0:
            node.recovery, count = pivot + (node.recovery - pivot) * factor, count + 1
    return count * change
