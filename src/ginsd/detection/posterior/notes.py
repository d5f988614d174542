"""What was inferred, in a few plain sentences and in the user's units."""

import numpy as np

from ginsd.detection.posterior.answer import Estimate
from ginsd.detection.posterior.assumptions import Assumptions
from ginsd.detection.posterior.clock import Clock
from ginsd.observation import Observation


def findings(
    observation: Observation, given: Assumptions, clock: Clock, estimate: Estimate
) -> list[str]:
    notes = [_telling(observation, given, clock, estimate)]
    duration = observation.timeline.duration
    if given.time_noise and clock.timed.any():
        notes.append(f"Took the times to be off by about {duration(given.time_noise)}, either way.")
    elif estimate.lag > max(clock.resolution, estimate.median_delay) / 4:
        notes.append(f"Times on record are typically {duration(estimate.lag * clock.unit)} late.")
    elif estimate.lag and given.lag is None:
        notes.append("Times on record show little or no lag.")
    if estimate.unexplained >= 0.5:
        count = f"{estimate.unexplained:,.0f}"
        verb = "was" if count == "1" else "were"
        notes.append(f"About {count} of those who heard {verb} told along edges not in the graph.")
    if not given.sources:
        count = f"{estimate.source.sum():,.{int(estimate.source.sum() < 10)}f}"
        notes.append(f"The expected number of sources is {count}.")
    if estimate.converged and estimate.r_hat is not None:
        notes.append(f"The chains agree (R-hat {estimate.r_hat:.2f}).")
    return notes


def cautions(
    observation: Observation, given: Assumptions, clock: Clock, estimate: Estimate
) -> list[str]:
    """What the answer rests on, and the user may be able to mend."""
    notes = []
    if given.hazards is not None:
        notes.append("There are no times, so rates that are not set come from training.")
    elif not clock.timed.any() and not (given.sources or given.source_share):
        notes.append(
            "There are no times, so few sources were assumed. Set `sources` or `source_share` "
            "if there are many."
        )
    if np.mean(observation.incomplete) > 0.9 and observation.heard.any():
        notes.append(
            f"The state of {np.mean(observation.incomplete):.0%} of the nodes is unknown, so the "
            "evidence says little about the rates."
        )
    if not estimate.converged:
        trouble = "The chains still disagreed" if estimate.r_hat else "The answer was still moving"
        size = f" (R-hat {estimate.r_hat:.2f})" if estimate.r_hat else ""
        notes.append(
            f"{trouble}{size} after {estimate.sweeps:,} sweeps, so take the probabilities as "
            "rough. Raising `effort` may settle them."
        )
    return notes


def _telling(observation: Observation, given: Assumptions, clock: Clock, estimate: Estimate) -> str:
    if estimate.p is None:
        chance = "the graph's own edge probabilities"
    else:
        chance = f"a chance of {'about ' * (given.p is None)}{estimate.p:.2g}"
    if given.model == "si" and clock.stepwise:
        return f"A node tells each neighbour with {chance} at every step."
    if not clock.dated:
        return f"A node tells each neighbour with {chance}."
    delay = observation.timeline.duration(estimate.median_delay * clock.unit)
    unless = ", unless it recovers first" * (observation.recovered is not None)
    return f"A node tells each neighbour with {chance}, typically {delay} after it hears{unless}."
