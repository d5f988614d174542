"""The posterior detector: a probability for every node, from any mix of evidence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ginsd.detection.detector import Learner, Prediction
from ginsd.detection.method import Declaration
from ginsd.detection.parameters import checked_parameters, declared_parameters, parameter
from ginsd.detection.posterior.assumptions import assume
from ginsd.detection.posterior.clock import read_clock
from ginsd.detection.posterior.conflicts import conflicts
from ginsd.detection.posterior.learning import learn
from ginsd.errors import GinsdError
from ginsd.observation import Example, Observation

if TYPE_CHECKING:
    from ginsd.detection.posterior.answer import Explanation
    from ginsd.detection.posterior.draws import Draws
    from ginsd.detection.posterior.solver import Solver

_POSITIVE = {"low": 1e-30, "high": 1e30}


@dataclass(kw_only=True, eq=False)
class Posterior(Learner):
    """docs/posterior.md has the model. A setting that is None is inferred.

    Times and rates are in the unit of the observation's numbers, or in days for dates.
    """

    declaration = Declaration(
        citation="ours; its belief propagation follows Altarelli et al., PRL 2014",
        random=False,
        probabilities=True,
        needs_training=False,
    )

    model: str = parameter(
        "auto",
        "auto: infer the delays; ic: one try, a step after hearing; si: a try at every step; "
        "sir: tell at `rate` until recovery",
        choices=("auto", "ic", "si", "sir"),
    )
    p: float | None = parameter(
        None, "chance that a node tells a neighbour (under si, at each step)", high=1
    )
    sources: int | None = parameter(None, "how many sources there are", low=1, whole=True)
    source_share: float | None = parameter(
        None, "chance that a node is a source when the rumor begins", high=1
    )
    steps: int | None = parameter(
        None, "steps from the rumor's start to the snapshot", low=1, high=1000, whole=True
    )
    lag: float | None = parameter(
        None, "typical time from hearing to the record; 0 if times are exact", high=1e30
    )
    time_noise: float | None = parameter(
        None, "standard deviation of an error in the times, either way", low=1e-6, high=1e30
    )
    rate: float | None = parameter(None, "sir: the rate of telling each neighbour", **_POSITIVE)
    recovery: float | None = parameter(
        None, "the rate at which those who heard stop telling", high=1e30
    )
    duration: float | None = parameter(None, "time from the start to the snapshot", **_POSITIVE)
    tolerance: float = parameter(
        0.01, "work stops once the answer is settled to this share", high=1
    )
    effort: float = parameter(1.0, "scales the limits on sweeps and work", low=0.1, high=1000)
    seed: int = parameter(0, "of the sampler")
    threads: int | None = parameter(
        None, "for the sampler's chains; all cores if unset", low=1, whole=True
    )

    _learned: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        vars(self).update(checked_parameters(PARAMETERS, self.settings))

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PARAMETERS}

    def predict(self, observation: Observation) -> Prediction:
        if not observation.candidates.any():
            return Prediction(np.zeros(observation.graph.n_nodes), observation.candidates)
        return self._solver().predict(observation)

    def explain(self, observation: Observation) -> Explanation:
        return self._solver().explain(observation)

    def on_threads(self, threads: int) -> Posterior:
        """The same detector, and so the same answers."""
        other = replace(self, threads=threads)
        other.load(self._learned)
        return other

    def admit(self, observation: Observation) -> Observation:
        """For a user's own settings and evidence: make each setting act, or refuse it.

        `predict` passes over those that cannot, as it may meet evidence of several kinds.
        """
        if self.time_noise:
            observation = replace(observation, exact_times=False)
        clock = read_clock(observation, assume(self.settings, self._learned, observation))
        for conflict in conflicts(self.settings, observation, clock):
            raise GinsdError(conflict)
        return observation

    def draw(
        self, observation: Observation, newly_heard: np.ndarray | None = None, seed: int = 0
    ) -> Draws:
        """Joint draws, always from the sampler. `newly_heard` is as in `state_marginals`."""
        return self._solver().draw(observation, newly_heard, seed)

    def state_marginals(
        self, observation: Observation, newly_heard: np.ndarray | None = None
    ) -> np.ndarray:
        """For each node, the chances of [not heard, heard earlier, newly heard] at the snapshot.

        The newly heard have yet to take their turn. If all that is known of time is who they are,
        leave the times NaN and pass the mask `newly_heard`: all other nodes that are seen to have
        heard then did so earlier.
        """
        if not observation.candidates.any():
            return np.tile([1.0, 0.0, 0.0], (observation.graph.n_nodes, 1))
        return self._solver().states(observation, newly_heard)

    def fit(
        self, training: Sequence[Example], validation: Sequence[Example], rng: np.random.Generator
    ) -> None:
        counting = Posterior(model=self.model.replace("sir", "si"), p=self.p)
        self._learned = learn(training, self.model, counting._solver().hazards)

    def save(self) -> dict[str, np.ndarray]:
        return dict(self._learned)

    def load(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._learned = dict(arrays)

    def _solver(self) -> Solver:
        from ginsd.detection.posterior.solver import Solver  # here, because it imports Numba

        return Solver(self.settings, self._learned)


PARAMETERS = declared_parameters(Posterior)
