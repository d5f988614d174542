"""The model's laws, each a small object with the functions that read it. See docs/posterior.md.

`step` is 1 where time counts whole steps, and 0 where it is continuous.
"""

import math
from random import gauss, random
from typing import NamedTuple

import numpy as np

from ginsd.detection.posterior.sampler.compiled import kernel

NEVER = math.inf

# The Weibull law is tabulated, with its density constant on each cell. The cells are those of a
# float's leading bits, 16 to an octave, so finding one takes no logarithm.
_CELLS_PER_OCTAVE, _LOWEST_OCTAVE, _OCTAVES = 16, -24, 36
_CELL_SHIFT, _FIRST_CELL = 48, (1023 + _LOWEST_OCTAVE) * _CELLS_PER_OCTAVE - 1
CELL = np.dtype([("edge", "f8"), ("tail", "f8"), ("density", "f8")])
MAX_SHAPE = 32.0  # a sharper law would fit within one cell

# The curve of how many have heard, as far as the records tell: straight from knot to knot.
KNOT = np.dtype(
    [
        ("time", "f8"),
        ("count", "f8"),
        ("slope", "f8"),
        ("integral", "f8"),
        ("crowding", "f8"),  # n over the number who have yet to hear
        ("crowding_beyond", "f8"),  # its mean from the next knot on, as sources arrive
    ]
)


class Telling(NamedTuple):
    """An arc fires with chance p × its strength, after a Weibull delay.

    A negative strength is the closeness of a pair that has no edge in the graph.
    """

    p: float
    closure: float  # times that closeness, the chance that there is an edge all the same
    rate: float  # 1 / the delay's scale
    table: np.ndarray  # of CELL, for a scale of 1
    step: float
    retries: bool  # SI: that chance holds anew at every step


class Lag(NamedTuple):
    """A record is the time of hearing plus a log-logistic lag, or else plus a normal error."""

    median: float
    deviation: float


class Background(NamedTuple):
    """The two ways of hearing that need no arc."""

    # From outside: sources arrive ever more rarely, each at a node that has yet to hear.
    sources: float  # ρ / n
    decay: float  # τ
    start: float
    # Along a missing edge: everyone who has heard may tell anyone.
    missing: float  # α / n
    curve: np.ndarray  # of KNOT
    lag: float  # by which the curve trails the hearings
    step: float


def empty_table() -> np.ndarray:
    table = np.zeros(_OCTAVES * _CELLS_PER_OCTAVE + 2, CELL)
    table["edge"][1:] = ((_FIRST_CELL + np.arange(1, len(table))) << _CELL_SHIFT).view(np.float64)
    return table


@kernel
def tabulate(table: np.ndarray, shape: float) -> None:
    """Fill in exp(-x ** shape) at each cell's edge, and the density within the cell."""
    octave = 2.0**shape
    for k in range(1, len(table)):  # `density` holds the powers for now
        first_octave = k <= _CELLS_PER_OCTAVE
        table[k].density = (
            table[k].edge ** shape
            if first_octave
            else table[k - _CELLS_PER_OCTAVE].density * octave
        )
    tail, power = 1.0, 0.0
    for k in range(len(table) - 1):
        rise, power = table[k + 1].density - power, table[k + 1].density
        mass = tail * (rise if rise < 1e-8 or tail == 0 else -math.expm1(-rise))
        table[k].tail, table[k].density = tail, mass / (table[k + 1].edge - table[k].edge)
        tail = tail - mass if power < 30 else 0.0
    table[-1].tail, table[-1].density = tail, 0.0


@kernel
def _delay(law: Telling, delay: float) -> tuple[float, float]:
    """1 - F, and its density."""
    x = np.float64(delay * law.rate)
    k = int(x.view(np.int64) >> _CELL_SHIFT) - _FIRST_CELL
    cell = law.table[np.uint64(min(max(k, 0), len(law.table) - 1))]
    return cell.tail - cell.density * (x - cell.edge), cell.density * law.rate


@kernel
def survival_and_hazard(law: Telling, strength: float, waited: float) -> tuple[float, float]:
    """That an arc has not fired after this long, and its hazard then: in steps, over the next."""
    chance = law.p * (strength if strength >= 0 else min(-strength * law.closure, 1.0))
    if law.retries:
        hazard = -math.log1p(-chance)
        return max(math.exp(-hazard * waited), 1e-30), hazard
    tail, density = _delay(law, waited)
    survival = 1 - chance + chance * tail
    if not law.step:
        return survival, chance * density / survival
    later = _delay(law, waited + 1)[0]
    return survival, math.log(survival / (1 - chance + chance * later)) if later < tail else 0.0


@kernel
def delay_density(law: Telling, delay: float) -> float:
    if law.step:
        return _delay(law, delay - 1)[0] - _delay(law, delay)[0] if delay >= 1 else 0.0
    return _delay(law, delay)[1]


@kernel
def draw_delay(law: Telling) -> float:
    """NaN if it lies beyond the table."""
    table, tail = law.table, 1 - random()
    low, high = 0, len(table)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if table[middle].tail >= tail else (low, middle)
    cell = table[low]
    if cell.density == 0:
        return math.nan
    delay = (cell.edge + (cell.tail - tail) / cell.density) / law.rate
    return np.floor(delay) + 1 if law.step else delay


@kernel
def record_chance(law: Lag, low: float, high: float) -> float:
    """That the record comes between `low` and `high` after the hearing."""
    if law.deviation:
        scale = math.sqrt(0.5) / law.deviation
        near, far = (low, high) if high > -low else (-high, -low)  # tails keep their digits
        return (math.erfc(near * scale) - math.erfc(far * scale)) / 2
    if not law.median or high <= 0:
        return 1.0 if low <= 0 < high else 0.0
    low, square = max(low, 0.0), law.median**2
    return square * (high - low) * (high + low) / ((low**2 + square) * (high**2 + square))


@kernel
def draw_lag(law: Lag, low: float, high: float) -> float:
    """Given that it lies between the two. A normal error is drawn without bounds."""
    if law.deviation:
        return gauss(0.0, law.deviation)
    if not law.median:
        return 0.0
    most, least = 1 / (1 + (max(low, 0.0) / law.median) ** 2), 1 / (1 + (high / law.median) ** 2)
    return law.median * math.sqrt(1 / (most - random() * (most - least)) - 1)


@kernel
def weigh_crowding(curve: np.ndarray, decay: float) -> None:
    """Fill in `crowding_beyond`."""
    mean = curve[-1].crowding_beyond = curve[-1].crowding
    for k in range(len(curve) - 2, -1, -1):
        knot = curve[k]
        knot.crowding_beyond = mean
        passing = math.exp((knot.time - curve[k + 1].time) / decay)
        mean = knot.crowding + (mean - knot.crowding) * passing


@kernel
def background_hazards(law: Background, time: float) -> tuple[float, float, float]:
    """From outside; along missing edges; and the integral of both until then, less a constant."""
    recorded, k = time + law.lag, len(law.curve) - 1
    while k and law.curve[k].time > recorded:
        k -= 1
    knot = law.curve[k]
    since = recorded - knot.time
    missing = law.missing * (knot.count + knot.slope * (since + law.step / 2))
    exposure = law.missing * (knot.integral + since * (knot.count + knot.slope * since / 2))
    elapsed = (time - law.start) / law.decay
    if elapsed > 60:
        return 0.0, missing, exposure
    to_come, crowding = law.sources * math.exp(-elapsed), knot.crowding
    if knot.crowding_beyond != crowding:
        passing = math.exp((recorded - law.curve[k + 1].time) / law.decay)
        crowding += (knot.crowding_beyond - crowding) * passing
    pace = -math.expm1(-1 / law.decay) if law.step else 1 / law.decay
    return to_come * knot.crowding * pace, missing, exposure - to_come * crowding
