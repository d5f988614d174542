"""The rule that picks an engine: belief propagation for many sources in whole steps."""

from dataclasses import dataclass, replace

import numpy as np

from ginsd.detection.posterior.assumptions import Assumptions
from ginsd.detection.posterior.clock import Clock, read_clock
from ginsd.detection.posterior.propagation.run import Propagated, lay_out, propagate
from ginsd.observation import Observation

_MANY_SHARE, _MANY_COUNT = 0.01, 3  # of sources
_UNEXPLAINED_SHARE = 0.01  # of the hearings, that steps which were only read off may leave
_CROWD = 5  # fewer can share the earliest time by chance


@dataclass(frozen=True, eq=False)
class Case:
    """One observation, as the engines take it."""

    observation: Observation
    given: Assumptions
    clock: Clock
    before_now: np.ndarray | None  # a mask of nodes that heard before the last step


def choose_engine(case: Case, tolerance: float, effort: float) -> tuple[Case, Propagated | None]:
    """Belief propagation's answer, if the case suits it. If not, the case is the sampler's.

    With few sources, messages count one of them again along each loop, and do not settle.
    """
    many, steps = _many(case), read_steps(case)
    stepped = case
    if steps:
        given = replace(case.given, steps=steps)
        stepped = replace(case, given=given, clock=read_clock(case.observation, given))
    observation, given, clock = stepped.observation, stepped.given, stepped.clock
    layout = lay_out(observation, given, clock, case.before_now, effort)
    if layout is None:
        return case, None

    share = given.usual_share
    expected = layout.seen_at_start if share is None else share * observation.graph.n_nodes
    # Only the sampler holds the sources to an exact count.
    suited = expected >= many or not (given.sources or layout.has_loops())
    if not suited and share is not None:
        return case, None
    solution = propagate(layout, given, tolerance, effort)
    found = solution.estimate()
    # There may be many though most are hidden. Steps that were only read off must explain it all.
    suited = suited or (found.converged and found.source.sum() >= many)
    if steps and found.unexplained > max(_UNEXPLAINED_SHARE * observation.heard.sum(), 1):
        suited = False
    return (stepped, solution) if suited else (case, None)


def _many(case: Case) -> float:
    return max(_MANY_SHARE * case.observation.graph.n_nodes, _MANY_COUNT)


def read_steps(case: Case) -> int:
    """How many steps the records span, if they open with many separate sources; else 0."""
    observation, given, clock = case.observation, case.given, case.clock
    step, many = 1.0 if clock.stepwise else clock.resolution, max(_many(case), _CROWD)
    if clock.start is not None or given.steps or given.lag or given.time_noise:
        return 0
    if not (step and clock.timed.any()) or 0 < (given.sources or 0) < many:
        return 0
    graph, crowd = observation.graph.undirected, clock.records == np.nanmin(clock.records)
    size, unseen = crowd.sum(), observation.candidates & ~clock.timed
    neighbours = np.bincount(graph.indices[crowd[graph.tails]], minlength=graph.n_nodes)
    by_chance = graph.n_edges * (size / graph.n_nodes) ** 2
    # Had they told one another, each would have a link more; had one unseen node, it would show.
    visible = 1 - unseen.sum() / observation.candidates.sum()
    linked = neighbours[crowd].sum() / 2 > by_chance + (size - 1) * visible / 2
    if size < many or linked or neighbours[unseen].max(initial=0) > size * 2 / 3:
        return 0
    times = observation.times[clock.timed]
    end = times.max() if observation.end is None else observation.end
    return int((end - times.min()) / (step * clock.unit) + 1e-6)
