"""The prior of each rate, or its value where that is given. docs/posterior.md has the table."""

import math

import numpy as np

from ginsd.detection.posterior.assumptions import Assumptions
from ginsd.detection.posterior.clock import DELAYS_IN_SPAN, Clock
from ginsd.detection.posterior.sampler.state import RATE, RATES
from ginsd.observation import Observation

# The mean and deviation of each logarithm, with time in spans of the records.
PRIORS = {
    "odds": (-1.0, 2.0),
    "scale": (-1.5, 1.2),
    "shape": (0.5, 0.6),
    "closure": (-2.0, 2.0),
    "missing": (-4.0, 3.0),
    "sources": (-1.5, 2.0),
    "decay": (-1.7, 1.0),
    "lag": (-4.5, 2.0),
    "recovery": (0.0, 2.0),
}
HEAVY = ("sources", "decay")  # one source is usual, and yet hundreds may keep arriving
_POWER_OF_TIME = {"scale": 1, "missing": -1, "decay": 1, "lag": 1, "recovery": -1}
_SMALL_GRAPH = 100
_SUREST = 1 - 1e-9  # no arc is certain, so no evidence is impossible
_INSTANT = 0.01  # of a step


def rate_priors(
    observation: Observation, given: Assumptions, clock: Clock, close_pairs: bool
) -> np.ndarray:
    priors = {
        name: (mean + _POWER_OF_TIME.get(name, 0) * math.log(clock.span), deviation)
        for name, (mean, deviation) in PRIORS.items()
    }
    n = observation.graph.n_nodes
    for name in ("sources", "missing"):  # on a small graph, a handful would be most of the nodes
        priors[name] = (priors[name][0] + math.log(min(n / _SMALL_GRAPH, 1)), priors[name][1])
    expected = given.sources - 1.0 if given.sources else None  # besides the first
    if given.source_share is not None:
        expected = -n * math.log1p(-min(given.source_share, _SUREST))
        priors["decay"] = (priors["decay"][0] - 1.5, priors["decay"][1])  # they start together
    if expected is not None:
        expected = max(expected, 1e-4)
        priors["sources"] = (math.log(expected), min(expected**-0.5, priors["sources"][1]))
    if clock.stepwise:
        priors["scale"] = (0.0, priors["scale"][1])

    values = _telling(observation, given, clock)
    if not close_pairs:
        values["closure"] = 0.0
    if given.complete:
        values["missing"] = 0.0
    if clock.stepwise and clock.start is not None:
        values["decay"] = _INSTANT
        if given.source_share is not None and expected is not None:
            values["sources"] = expected
    if clock.stepwise or given.time_noise or not clock.dated:
        values["lag"] = 0.0
    elif given.lag is not None:
        values["lag"] = given.lag / clock.unit
    if given.recovery is not None:
        values["recovery"] = given.recovery * clock.unit
    elif observation.recovered is None and given.model != "sir":
        values["recovery"] = 0.0

    heavy = HEAVY if expected is None else ()
    rows = [
        (values[name], 0, 0, 0, 0)
        if name in values
        else (math.nan, *priors[name], name in heavy, 0)
        for name in RATES
    ]
    return np.array(rows, RATE)


def _telling(observation: Observation, given: Assumptions, clock: Clock) -> dict[str, float]:
    """Each named model is a special case of the Weibull law."""
    values, p = {}, given.p
    if given.model == "sir":
        values["shape"], p = 1.0, 1.0 if p is None else p
        if given.rate is not None:
            values["scale"] = 1 / (given.rate * clock.unit)
    elif clock.stepwise and given.model != "auto":
        # Under si the law only proposes times.
        values = {"shape": 1.0, "scale": _INSTANT if given.model == "ic" else 2.0}
    if not clock.has_unit:
        values.setdefault("scale", 1 / DELAYS_IN_SPAN)  # nothing else sets the unit
    if p is None and given.hazards is not None:
        p = given.hazards[0] if given.model == "si" else 1 - np.prod(1 - given.hazards)
    if observation.graph.probabilities is not None:
        p = 1.0
    if p is not None:
        values["odds"] = min(p, _SUREST) / (1 - min(p, _SUREST))
    return values
