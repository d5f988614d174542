"""The rates of the spread, and their estimation from expected counts (the M step of EM)."""

from typing import NamedTuple

import numpy as np

from ginsd.detection.posterior.assumptions import Assumptions

SUREST = 1 - 1e-7  # no arc is certain, so no evidence is impossible
_FIRST_GUESS = 0.2  # of p
_FEWEST_UNEXPLAINED = 1e-4  # hearings along missing edges; from 0, EM could not find any


class Law(NamedTuple):
    """How the rumor spreads. Arrays run over delays or ticks, from 0 to the end + 1."""

    told: np.ndarray  # the chance that an arc of strength 1 has fired within each delay
    reach: int  # no arc fires after a longer delay
    retry: bool  # SI with a chance for each arc, which then takes the place of `told`
    unprompted: np.ndarray  # a node's hazard: at tick 0 as a source, then along missing edges


class Counts(NamedTuple):
    """Expected numbers, by delay or by tick."""

    tellings: np.ndarray  # of arcs that fired
    exits: np.ndarray  # of arcs whose head heard, or whose time ran out
    starts: np.ndarray  # of nodes that no neighbour told
    hearings: np.ndarray  # of nodes that heard

    @classmethod
    def zeros(cls, end: int) -> "Counts":
        return cls(*np.zeros((4, end + 2)))


class Telling:
    """When an arc fires: a hazard for each delay, constant on ranges that double in length."""

    def __init__(self, given: Assumptions, end: int, per_arc: bool) -> None:
        """`per_arc`: the graph gives p."""
        model, hazards = given.model, given.hazards
        self.model, self.per_arc, self.p = model, per_arc, 1.0 if per_arc else given.p
        self.estimated = hazards is None and (model == "auto" or self.p is None)
        delays = np.arange(1, end + 2)
        self.ranges = np.zeros(len(delays), np.int64)
        if model == "ic":
            self.prior = np.where(delays == 1, _FIRST_GUESS, 0)
        elif model == "si":
            self.prior = np.full(len(delays), _FIRST_GUESS)
        else:
            self.ranges = np.ceil(np.log2(delays)).astype(np.int64)
            self.prior = _FIRST_GUESS * np.where(delays == 1, 1, 0.2 / delays**2)
        self.hazards = self.prior
        self._last_move, self._stride = np.zeros(len(delays)), np.ones(len(delays))
        if model == "si" and self.p is not None:
            self.hazards = np.full(len(delays), self.p)
        elif hazards is not None:
            self.hazards = hazards[np.minimum(delays, len(hazards)) - 1]

    @property
    def told(self) -> np.ndarray:
        """The chance that an arc of strength 1 has fired within each delay, from 0."""
        told = np.append(0, -np.expm1(np.cumsum(np.log1p(-np.minimum(self.hazards, SUREST)))))
        if self.p is not None and self.model != "si":
            told *= self.p / told[max(len(told) - 2, 1)]
        return np.minimum(told, SUREST)

    @property
    def reach(self) -> int:
        return int(np.flatnonzero(self.hazards).max(initial=0)) + 1

    def update(self, tellings: np.ndarray, exits: np.ndarray) -> float:
        """A life table, drawn towards the prior's shape where there are few tellings.

        Returns the relative change.
        """
        waiting = np.cumsum(exits[::-1])[::-1][1:]
        expected = np.bincount(self.ranges, waiting * self.prior)
        seen = np.bincount(self.ranges, tellings[1:])
        level = (seen.sum() + 1) / (expected.sum() + 1)
        trust = 0.1  # in the prior, in tellings for each range
        ratios = (seen + trust) / (expected + trust / level) if self.model == "auto" else [level]
        if seen[1:].sum() < 0.01 * seen[0]:
            # No sign of longer delays. Without them a sweep is linear in the number of steps.
            self.prior = np.where(self.ranges == 0, self.prior, 0)
        before, target = self.told, self.prior * np.take(ratios, self.ranges)
        # Where many tellers compete EM creeps, so lengthen steps that keep their direction.
        move = np.log((target + 1e-300) / (self.hazards + 1e-300))
        self._stride = np.where(move * self._last_move > 0, np.minimum(1.5 * self._stride, 3), 1)
        self._last_move = move
        further = np.clip((self._stride - 1) * move, -1, 0.2)
        self.hazards = np.minimum(target * np.exp(further), 0.99)
        return float(np.abs(self.told - before)[:-1].max() / max(before[-2], 1e-300))


class Starting:
    """Hearings that no neighbour explains: sources at tick 0, and missing edges after it."""

    def __init__(self, given: Assumptions, n_nodes: int, end: int, seen_at_start: int) -> None:
        self.n_nodes, self.complete = n_nodes, given.complete
        known = given.sources / n_nodes if given.sources else given.source_share
        self.estimated = known is None
        self.hazards = np.full(end + 1, _FEWEST_UNEXPLAINED / (n_nodes * (end + 1)))
        self.hazards *= 1e-4 if given.complete else 1
        self._set_share(max(seen_at_start, 1) / n_nodes if known is None else known)

    def update(self, starts: np.ndarray, hearings: np.ndarray) -> None:
        if self.estimated:
            self._set_share(max(starts[0], 1) / self.n_nodes)
        if not self.complete:
            heard = np.cumsum(hearings)[:-1] + 1e-9
            exposure = heard @ np.maximum(self.n_nodes - heard, 1)
            # One is left out of the count, lest a lone hearing be the evidence for itself.
            self.hazards[1:] = heard * max(starts[1:].sum() - 1, _FEWEST_UNEXPLAINED) / exposure

    def _set_share(self, share: float) -> None:
        self.hazards[0] = -np.log1p(-np.clip(share, 1e-12, SUREST))


def law_of(telling: Telling, starting: Starting) -> Law:
    retry = telling.per_arc and telling.model == "si"
    return Law(telling.told, telling.reach, retry, np.append(starting.hazards, 1))
