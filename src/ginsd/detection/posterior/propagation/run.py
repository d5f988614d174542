"""Sweeps of belief propagation, with EM for the rates."""

from dataclasses import dataclass

import numpy as np

from ginsd.detection.posterior.answer import (
    LEVELS,
    Estimate,
    Story,
    likeliest_tellers,
)
from ginsd.detection.posterior.assumptions import Assumptions
from ginsd.detection.posterior.clock import Clock
from ginsd.detection.posterior.links import Links, find_links
from ginsd.detection.posterior.propagation.evidence import Evidence, weigh_evidence
from ginsd.detection.posterior.propagation.messages import Beliefs, sweep
from ginsd.detection.posterior.propagation.network import Network, build_network, has_loops
from ginsd.detection.posterior.propagation.rates import Counts, Starting, Telling, law_of
from ginsd.observation import Observation

# Work is counted, not timed, so that a slow machine gives the same answer. A unit is a few ns.
_BASE_WORK, _WORK_PER_EDGE = 1e8, 1500
_MAX_SWEEPS, _MIN_SWEEPS, _UNDAMPED_SWEEPS = 100, 6, 6
_MAX_MESSAGES = 1.2e8  # of 8 bytes


@dataclass(frozen=True, eq=False)
class Layout:
    evidence: Evidence
    links: Links
    per_arc: bool  # whether the graph has probabilities of its own
    seen_at_start: int

    def has_loops(self) -> bool:
        return has_loops(self.links, self.evidence)


@dataclass(frozen=True, eq=False)
class Propagated:
    evidence: Evidence
    network: Network
    beliefs: Beliefs
    telling: Telling
    starting: Starting
    sweeps: int
    converged: bool

    @property
    def ticks(self) -> np.ndarray:
        """Of each entry in the beliefs."""
        offsets = self.beliefs.offsets
        shifts = np.repeat(offsets[:-1] - self.evidence.first, np.diff(offsets))
        return (np.arange(offsets[-1]) - shifts).astype(np.int32)

    def estimate(self) -> Estimate:
        telling, told, end = self.telling, self.telling.told, self.evidence.end
        own = self.beliefs.unprompted[self.beliefs.offsets[:-1]]
        source = np.where(self.evidence.first == 0, own, 0).astype(np.float64)
        if source.sum() < 1 and (self.evidence.last <= end).any():
            # Somebody began it, which the prior does not insist on.
            source += 1e-30 * (self.evidence.first == self.evidence.first.min())
            source /= source.sum()
        return Estimate(
            source=source,
            first=source / max(source.sum(), 1e-300),
            method="belief propagation",
            sweeps=self.sweeps,
            converged=self.converged,
            p=None if telling.per_arc else float(told[1 if telling.model == "si" else end]),
            median_delay=float(np.searchsorted(told, told[end] / 2)),
            lag=0.0,
            unexplained=max(float(self.beliefs.unprompted.sum(dtype=float) - source.sum()), 0),
            start=np.zeros(len(LEVELS)),
            now=float(end),
        )

    def states(self) -> np.ndarray:
        """Each node's chances of [not heard, heard earlier, newly heard]."""
        ticks, end = self.ticks, self.evidence.end
        return np.column_stack(
            [self._total(part) for part in (ticks > end, ticks < end, ticks == end)]
        )

    def story(self) -> Story:
        ticks, offsets, network = self.ticks, self.beliefs.offsets, self.network
        chances = np.where(ticks <= self.evidence.end, self.beliefs.ticks, 0).astype(np.float64)
        heard, passed = np.add.reduceat(chances, offsets[:-1]), np.append(0, np.cumsum(chances))
        wanted = passed[offsets[:-1], None] + heard[:, None] * LEVELS
        places = np.searchsorted(passed, wanted).clip(offsets[:-1, None] + 1, offsets[1:, None])

        beliefs = self.beliefs._replace(tellers=np.zeros(len(network.neighbours), np.float32))
        law, counts = law_of(self.telling, self.starting), Counts.zeros(self.evidence.end)
        sweep(self.evidence, network, law, beliefs, counts, False, True, False)
        beliefs.tellers[network.parent_arcs[network.parent_arcs >= 0]] = 1
        tellers = likeliest_tellers(network.indptr, network.neighbours, beliefs.tellers, heard)
        return Story(heard.clip(0, 1), ticks[places - 1].astype(np.float64), *tellers)

    def _total(self, chosen: np.ndarray) -> np.ndarray:
        return np.add.reduceat(self.beliefs.ticks * chosen, self.beliefs.offsets[:-1], dtype=float)


def lay_out(
    observation: Observation,
    given: Assumptions,
    clock: Clock,
    before_now: np.ndarray | None,
    effort: float,
) -> Layout | None:
    """None unless there are whole steps between known bounds, and few enough of them."""
    if not clock.stepwise or clock.start is None or not clock.now:
        return None
    graph, evidence = observation.graph, weigh_evidence(observation, given, clock, before_now)
    links = find_links(graph, evidence.first, np.minimum(evidence.last, evidence.end))
    n_messages = (evidence.last - evidence.first + 1.0) @ (np.diff(links.indptr) + 4)
    if n_messages > _MAX_MESSAGES or 8 * n_messages * _MIN_SWEEPS > _max_work(links, effort):
        return None
    return Layout(evidence, links, graph.probabilities is not None, int(np.sum(clock.records == 0)))


def _max_work(links: Links, effort: float) -> float:
    return effort * (_BASE_WORK + _WORK_PER_EDGE * len(links.neighbours) / 2)


def propagate(layout: Layout, given: Assumptions, tolerance: float, effort: float) -> Propagated:
    evidence, max_work = layout.evidence, _max_work(layout.links, effort)
    network, end = build_network(layout.links, evidence), evidence.end
    widths = evidence.last - evidence.first + 1
    telling = Telling(given, end, layout.per_arc)
    starting = Starting(given, len(widths), end, layout.seen_at_start)
    offsets = np.append(0, np.cumsum(widths))
    ticks, unprompted = np.zeros((2, offsets[-1]), np.float32)
    beliefs = Beliefs(offsets, ticks, unprompted, tellers=np.zeros(0, np.float32))
    work, sweeps, drift = 0, 0, 0.0
    while True:
        counts, law = Counts.zeros(end), law_of(telling, starting)
        backwards, damped = sweeps % 2 == 1, sweeps >= _UNDAMPED_SWEEPS
        change, done = sweep(
            evidence, network, law, beliefs, counts, backwards, damped, telling.estimated
        )
        work, sweeps = work + done, sweeps + 1
        converged = bool(max(change, drift) <= tolerance and sweeps > 2)
        spent = work >= max_work or sweeps >= _MAX_SWEEPS * effort
        if converged or (spent and sweeps >= _MIN_SWEEPS):
            break
        if sweeps > 1:  # the first sweep's counts rest on the arbitrary first messages
            starting.update(counts.starts[:-1], counts.hearings[:-1])
            drift = telling.update(counts.tellings, counts.exits) if telling.estimated else 0.0
    return Propagated(evidence, network, beliefs, telling, starting, sweeps, converged)
