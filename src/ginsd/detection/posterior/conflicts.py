"""Settings that cannot act on an observation."""

from collections.abc import Iterator, Mapping
from typing import Any

from ginsd.detection.posterior.clock import MAX_STEPS, Clock
from ginsd.observation import Observation


def conflicts(settings: Mapping[str, Any], observation: Observation, clock: Clock) -> Iterator[str]:
    """Each is a sentence that names the setting and the cause."""
    given = {name for name, value in settings.items() if value is not None}
    model = settings["model"]
    recovered = observation.recovered is not None and observation.recovered.any()
    for one, other in (("sources", "source_share"), ("steps", "duration"), ("lag", "time_noise")):
        if {one, other} <= given:
            yield f"set {one} or {other}, not both"
    if "rate" in given and model != "sir":
        yield "rate belongs to model=sir. For the other models, set p."
    for name in sorted(given & {"lag", "time_noise"}):
        if not clock.dated:
            yield f"{name} cannot act, as the observations have no two times to compare"
    if settings["recovery"] == 0 and recovered:
        yield "recovery is 0, but some nodes have recovered"

    counting = "steps" if "steps" in given else f"model={model}" if model in ("ic", "si") else None
    if counting and not clock.stepwise:
        if model == "sir" or observation.recovered is not None or settings["recovery"]:
            yield f"{counting} counts in whole steps, but sir and recovery run in continuous time"
        yield (
            f"{counting} counts in whole steps, but the times do not lie on an even grid of at "
            f"most {MAX_STEPS:,}. Leave it out, and the delays are inferred."
        )
    if clock.stepwise and (settings["lag"] or "duration" in given):
        name = "lag" if settings["lag"] else "duration"
        yield f"{name} cannot act where time counts whole steps, as with steps, ic or si"
    if "steps" in given and (clock.start is None or clock.now != settings["steps"]):
        yield f"steps is {settings['steps']}, but the times show another number of steps"
    if "duration" in given and clock.start is not None:
        if observation.start is not None:
            yield "duration cannot act, as the observation gives its own start"
        if (clock.records[clock.timed] + clock.resolution < clock.start).any():
            yield f"duration is {settings['duration']:g}, but the times span more than that"
