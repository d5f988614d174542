"""What is taken as given for one observation: the user's settings, then what `fit` learned."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ginsd.detection.posterior.learning import likely_steps
from ginsd.observation import Observation
from ginsd.timeline import DAY

_ASSUMED_NOISE = 1.0


@dataclass(frozen=True, eq=False)
class Assumptions:
    """None means that it is to be inferred. Times are in the unit of `Observation.times`."""

    model: str
    p: float | None
    sources: int | None
    source_share: float | None
    steps: int | None
    lag: float | None
    time_noise: float  # 0 if the times have no error but their lag
    rate: float | None
    recovery: float | None
    duration: float | None
    hazards: np.ndarray | None  # an arc's hazard at each step, from training
    hiding: float  # how many times likelier a source is to be of unknown state
    usual_share: float | None  # of sources: given, or else in training

    @property
    def complete(self) -> bool:
        """Whether the settings give the whole model, which then has no missing edges."""
        telling = self.rate if self.model == "sir" else self.p
        starting = self.sources or self.source_share
        return self.model != "auto" and telling is not None and starting is not None


def assume(
    settings: Mapping[str, Any], learned: Mapping[str, np.ndarray], observation: Observation
) -> Assumptions:
    def scalar(name: str, default: float | None) -> Any:
        return float(learned[name][0]) if name in learned else default

    def scaled(value: float | None, power: int) -> Any:
        unit = DAY if observation.timeline.in_seconds else 1.0
        return None if value is None else value * unit**power

    steps, share, hazards = settings["steps"], settings["source_share"], None
    if "hazards" in learned and not (observation.heard & np.isfinite(observation.times)).any():
        steps, hazards = steps or likely_steps(learned, observation), learned["hazards"]
        if share is None and settings["sources"] is None:
            share = scalar("source_share", None)
    noise = settings["time_noise"] or scalar("time_noise", _ASSUMED_NOISE)
    usual_share = scalar("source_share", None) if share is None else share
    if settings["sources"]:
        usual_share = settings["sources"] / observation.graph.n_nodes
    return Assumptions(
        model=settings["model"],
        p=settings["p"],
        sources=settings["sources"],
        source_share=share,
        steps=steps,
        lag=scaled(settings["lag"], 1),
        time_noise=0.0 if observation.exact_times else scaled(noise, 1),
        rate=scaled(settings["rate"], -1),
        recovery=scaled(settings["recovery"], -1),
        duration=scaled(settings["duration"], 1),
        hazards=hazards,
        hiding=scalar("hiding", 1.0),
        usual_share=usual_share,
    )
