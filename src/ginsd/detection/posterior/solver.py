"""From the posterior's settings and one observation, through an engine, to each kind of answer."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ginsd.detection.detector import Prediction
from ginsd.detection.posterior.answer import Estimate, Explanation, best_f_set
from ginsd.detection.posterior.assumptions import assume
from ginsd.detection.posterior.clock import read_clock
from ginsd.detection.posterior.draws import Draws
from ginsd.detection.posterior.engines import Case, choose_engine, read_steps
from ginsd.detection.posterior.notes import cautions, findings
from ginsd.detection.posterior.parents import with_named_tellings
from ginsd.detection.posterior.propagation.run import Propagated
from ginsd.detection.posterior.sampler.problem import pose
from ginsd.detection.posterior.sampler.run import run_chains
from ginsd.detection.posterior.sampler.summary import Sampled
from ginsd.errors import GinsdError
from ginsd.observation import Observation


@dataclass(frozen=True)
class Solver:
    """`Posterior` documents what each method answers."""

    settings: Mapping[str, Any]
    learned: Mapping[str, np.ndarray]

    def predict(self, observation: Observation) -> Prediction:
        case, solution = self._solve(observation)
        return _prediction(case, solution.estimate())

    def explain(self, observation: Observation) -> Explanation:
        case, solution = self._solve(observation)
        clock, estimate, story = case.clock, solution.estimate(), solution.story()
        length, unit = clock.unit, "steps" if clock.stepwise else "the model's time"
        if not clock.has_unit:
            length, unit = 1 / estimate.median_delay, "typical delays"
        origin = clock.origin if clock.dated else 0.0
        times = np.where(np.isfinite(story.times), origin + story.times * length, np.nan)
        warnings = cautions(case.observation, case.given, clock, estimate)
        return Explanation(
            _prediction(case, estimate),
            estimate.first,
            replace(story, times=times),
            None if clock.dated else unit,
            warnings,
        )

    def draw(self, observation: Observation, newly_heard: np.ndarray | None, seed: int) -> Draws:
        case = self._case(observation, newly_heard)
        if read_steps(case):  # whether they hold, only belief propagation can say
            case, _ = self._choose(case)
        sampled, clock = self._sample(case, 0.0, seed), case.clock
        spent, p, now = sampled.future()
        dated = newly_heard is None and clock.dated
        facts = (case.observation, case.given, clock, sampled.estimate())
        return Draws(
            spent,
            None if sampled.per_arc else p,
            clock.origin + now * clock.unit if dated else np.full(len(p), np.nan),
            tuple(findings(*facts)),
            tuple(cautions(*facts)),
        )

    def states(self, observation: Observation, newly_heard: np.ndarray | None) -> np.ndarray:
        case, solution = self._choose(self._case(observation, newly_heard))
        marginals = (solution or self._sample(case, 0.0, self.settings["seed"])).states().clip(0, 1)
        return marginals / marginals.sum(axis=1, keepdims=True)

    def hazards(self, complete: Observation) -> np.ndarray | None:
        """An arc's hazard at each delay, if the observation counts few enough steps."""
        _, solution = self._choose(self._case(complete))
        return None if solution is None else solution.telling.hazards

    def _case(self, observation: Observation, newly_heard: np.ndarray | None = None) -> Case:
        settings, before_now = self.settings, None
        if newly_heard is not None:
            before_now = observation.heard & ~newly_heard
            times = np.where(observation.heard & newly_heard, 0.0, np.nan)
            observation = replace(observation, times=times, start=None, end=0.0, exact_times=True)
            if settings["model"] != "si":  # only then does a node's turn come in one step
                settings = {**settings, "model": "ic"}
        observation = with_named_tellings(observation)
        given = assume(settings, self.learned, observation)
        if (given.sources or 0) > (possible := observation.candidates.sum()):
            raise GinsdError(f"sources is {given.sources}, but only {possible:,} can have heard")
        return Case(observation, given, read_clock(observation, given), before_now)

    def _choose(self, case: Case) -> tuple[Case, Propagated | None]:
        return choose_engine(case, self.settings["tolerance"], self.settings["effort"])

    def _solve(self, observation: Observation) -> tuple[Case, Propagated | Sampled]:
        case, solution = self._choose(self._case(observation))
        tolerance, seed = self.settings["tolerance"], self.settings["seed"]
        return case, solution or self._sample(case, tolerance, seed)

    def _sample(self, case: Case, tolerance: float, seed: int) -> Sampled:
        graph, settings = case.observation.graph, self.settings
        problem = pose(case.observation, case.given, case.clock, case.before_now)
        run = run_chains(
            problem, graph.n_edges, tolerance, settings["effort"], seed, settings["threads"]
        )
        return Sampled(problem, run, per_arc=graph.probabilities is not None)


def _prediction(case: Case, estimate: Estimate) -> Prediction:
    observation, given, clock, scores = case.observation, case.given, case.clock, estimate.source
    named = best_f_set(scores)
    if given.sources:
        named = np.isin(np.arange(len(scores)), np.argsort(-scores, kind="stable")[: given.sources])
    starts = (clock.origin + estimate.start * clock.unit).tolist() if clock.dated else [None] * 3
    facts = (observation, given, clock, estimate)
    details = {
        "expected_sources": float(scores.sum()),
        "converged": estimate.converged,
        "method": estimate.method,
        "sweeps": estimate.sweeps,
        "r_hat": estimate.r_hat,
        "model": given.model if clock.stepwise or given.model == "sir" else "auto",
        "p": estimate.p,
        "median_delay": float(estimate.median_delay * clock.unit) if clock.has_unit else 1.0,
        "lag": float(estimate.lag * clock.unit),
        "source_share": given.source_share or float(scores.mean()),
        "steps": int(estimate.now - estimate.start[0]) if clock.stepwise else None,
        "unexplained": estimate.unexplained,
        **dict(zip(("start", "start_low", "start_high"), starts, strict=True)),
        "notes": findings(*facts) + cautions(*facts),
    }
    return Prediction(scores, named, details)
