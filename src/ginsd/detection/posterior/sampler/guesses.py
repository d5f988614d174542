"""Where chains begin: far apart, but each where the arcs explain as much as they can.

A chain readily leaves an orderly history for a looser one that fits better. The way back is slow.
"""

import numpy as np

from ginsd.detection.hops import hops_from
from ginsd.detection.posterior.clock import DELAYS_IN_SPAN
from ginsd.detection.posterior.sampler.laws import NEVER, empty_table
from ginsd.detection.posterior.sampler.problem import Problem
from ginsd.detection.posterior.sampler.state import (
    CLOSURE,
    LAG,
    MISSING,
    ODDS,
    SCALARS,
    SCALE,
    WAIT,
    Chain,
)
from ginsd.observation import HEARD, NOT_HEARD, UNKNOWN

# From the first chain's guess to the last's: lags, in delays; and delays, in typical gaps between
# neighbours' records.
_LAGS, _DELAYS = (0.03, 0.5), (3.0, 0.8)
_WELL_SWEPT = 1000  # nodes that have heard
_LAST_LAG = 5  # medians
_PROBES = 8  # far-flung nodes, by whose distances the centre is found
_GENERATIONS = 32  # of named parents that are put in order


def begin_chains(problem: Problem, rngs: list[np.random.Generator]) -> list[Chain]:
    roots, places = _roots(problem, rngs), np.linspace(0, 1, len(rngs))
    return [_begin(problem, *guesses) for guesses in zip(roots, places, rngs, strict=True)]


def _roots(problem: Problem, rngs: list[np.random.Generator]) -> list[int | None]:
    """If no times show the way: the most central node, then ever less central ones."""
    nodes, clock, skeleton = problem.nodes, problem.clock, problem.skeleton
    heard = np.flatnonzero(nodes["state"] == HEARD)
    untimed = heard[~nodes["timed"][heard]]
    if not len(untimed) or len(np.unique(clock.records[clock.timed])) > 1:
        return [None] * len(rngs)
    probe = untimed[skeleton.degrees[untimed].argmax()]
    nearest, furthest = np.full(len(nodes), np.inf), np.zeros(len(nodes))
    for _ in range(_PROBES):
        hops = hops_from(skeleton.indptr, skeleton.indices, probe)
        nearest, furthest = np.minimum(nearest, hops), np.maximum(furthest, hops)
        furthest[hops < 0] = np.inf
        probe = heard[nearest[heard].argmax()]
    ranked = untimed[np.lexsort((rngs[0].random(len(untimed)), furthest[untimed]))]
    places = rngs[0].random(len(rngs)) * (np.arange(len(rngs)) / len(rngs)) ** 3
    return ranked[(places * len(ranked)).astype(int)].tolist()


def _begin(problem: Problem, root: int | None, place: float, rng: np.random.Generator) -> Chain:
    nodes, clock, skeleton = problem.nodes.copy(), problem.clock, problem.skeleton
    rates, heard = _guess_rates(problem, place, rng), nodes["state"] == HEARD
    if clock.stepwise and root is not None:
        heard |= _likely_heard(problem, rng)
    times, now = _guess_times(problem, root, rates["value"][LAG], rng), clock.now
    if now is None:
        earliest = problem.setting.earliest_now
        # With long lags, the last records came well after the last hearings.
        now = clock.last_record + clock.resolution * rng.random() - _LAST_LAG * rates["value"][LAG]
        now = max(now, np.ceil(earliest) if clock.stepwise else earliest)
        times = np.where(times < now, times, now - rng.random(len(nodes)) * rates["value"][LAG])
        now += 0 if clock.stepwise else 0.001  # a quiet spell of 0 could not be scaled
    times = np.minimum(times, np.where(nodes["timed"], now, np.minimum(now, nodes["high"] - 1)))
    children = np.flatnonzero(nodes["parent"] >= 0)
    for _ in range(_GENERATIONS):  # a parent heard before its child, whatever the records say
        before = times[children] - (1 if clock.stepwise else 1e-3)
        np.minimum.at(times, nodes["parent"][children], before)
    first = np.lexsort((times, ~heard, nodes["state"] == NOT_HEARD))[0]
    heard[first] = True  # there is at least one source
    if clock.start is not None:
        times = np.maximum(times, clock.start)
        times[first] = clock.start
    nodes["time"] = np.where(heard, times, NEVER)
    stops = times + rng.uniform(0.5, 1, len(nodes)) * (now - times)
    nodes["recovery"] = np.where(nodes["recovered"], stops, NEVER)
    nodes["heard_neighbours"] = np.bincount(skeleton.tails, heard[skeleton.indices], len(nodes))

    scalars = np.zeros(1, SCALARS)
    scalars["now"] = now
    return Chain(
        problem.setting,
        nodes,
        problem.links,
        problem.curve.copy(),
        rates,
        empty_table(),
        scalars,
        heard=np.empty(len(nodes) + 1, np.uint32),
        waits=np.empty(len(problem.links) + len(nodes) + 1, WAIT),
        changes=np.empty(skeleton.degrees.max()),
    )


def _likely_heard(problem: Problem, rng: np.random.Generator) -> np.ndarray:
    """Unknown nodes, drawn to be like their known neighbours.

    In whole steps and with no times, a long chain of them cannot be built up one at a time.
    """
    nodes, skeleton = problem.nodes, problem.skeleton
    heard = np.bincount(skeleton.tails, nodes["state"][skeleton.indices] == HEARD, len(nodes))
    shares = heard / np.maximum(heard + nodes["refusals"], 1)
    return (nodes["state"] == UNKNOWN) & (rng.random(len(nodes)) < shares)


def _guess_rates(problem: Problem, place: float, rng: np.random.Generator) -> np.ndarray:
    lag, delay = (first * (last / first) ** place for first, last in (_LAGS, _DELAYS))
    # A larger rumor gets fewer sweeps, and its chains must still be able to meet.
    delay **= min(_WELL_SWEPT / max(np.sum(problem.nodes["state"] == HEARD), 1), 1)
    rates, clock, skeleton = problem.rates.copy(), problem.clock, problem.skeleton
    guesses = np.exp(rng.normal(rates["centre"], rates["deviation"] / 2))
    guesses[MISSING] = 0.1 / clock.span  # so that nobody quite lacks a teller
    records = clock.records[problem.members]
    arcs = (problem.links["outward"] > 0) & np.isfinite(records)[skeleton.tails]
    heads = skeleton.indices[arcs]
    gaps = records[heads] - records[skeleton.tails[arcs]]
    guesses[ODDS] = rng.uniform(1, 3)
    if (gaps > 0).any():
        guesses[SCALE] = np.median(gaps[gaps > 0]) * delay
        # Of the arcs from an earlier node, how many were needed to reach a later one.
        tried = np.sum((gaps > 0) | (problem.nodes["state"][heads] == NOT_HEARD))
        tried += problem.nodes["refusals"][np.isfinite(records)].sum()
        told = np.count_nonzero(np.bincount(heads[gaps > 0]))
        guesses[ODDS] *= delay * told / (tried - told + 1)
    guesses[CLOSURE] = lag  # likewise from next to none to a good deal
    guesses[LAG] = lag * guesses[SCALE]
    rates["value"] = np.where(rates["deviation"] > 0, guesses, rates["value"])
    return rates


def _guess_times(
    problem: Problem, root: int | None, lag: float, rng: np.random.Generator
) -> np.ndarray:
    """A record's time less a lag. Others go by their hops from the root, or else anywhere."""
    nodes, clock, skeleton = problem.nodes, problem.clock, problem.skeleton
    first, last = clock.first_record, clock.last_record
    shares = within = rng.random(len(nodes))
    if root is not None:
        hops = hops_from(skeleton.indptr, skeleton.indices, root)
        reach = max(hops[nodes["state"] == HEARD].max(), 1)
        shares = np.where(hops < 0, shares, np.minimum(hops / reach, 1))
        shares = shares - within / reach * (hops > 0) * (not clock.stepwise) / 2
        if clock.start is None:
            first = last - (last - first) * reach / DELAYS_IN_SPAN
    times = first + shares * (last - first)
    if clock.stepwise:
        return np.where(nodes["timed"], clock.records[problem.members], times.round())
    times = np.where(nodes["timed"], nodes["low"] + within * (nodes["high"] - nodes["low"]), times)
    return times - lag * rng.uniform(0.5, 1.5, len(nodes))
