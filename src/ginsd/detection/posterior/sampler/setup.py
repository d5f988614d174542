"""From an observation to chains that are ready to run, each from a different guess."""

import math
from dataclasses import dataclass

import numpy as np

from ginsd.detection.posterior.assumptions import Assumptions
from ginsd.detection.posterior.clock import DELAYS_IN_SPAN, Clock
from ginsd.detection.posterior.links import find_links
from ginsd.detection.posterior.sampler.hops import hops_from
from ginsd.detection.posterior.sampler.laws import KNOT, NEVER, empty_table
from ginsd.detection.posterior.sampler.priors import rate_priors
from ginsd.detection.posterior.sampler.state import (
    LAG,
    LINK,
    MISSING,
    NODE,
    SCALARS,
    WAIT,
    Chain,
    Setting,
)
from ginsd.graph import Graph
from ginsd.observation import HEARD, NO_PARENT, Observation

_FINEST = 1e-7  # the range that a record stands for, where times are not rounded
_GENERATIONS = 32
_NO_LINK = -2  # a named parent who is not among the sampler's nodes


@dataclass(frozen=True, eq=False)
class Problem:
    """What all chains share. Its nodes are the graph's `members`, in order."""

    members: np.ndarray
    skeleton: Graph  # who is linked, whatever the direction
    clock: Clock
    setting: Setting
    nodes: np.ndarray
    links: np.ndarray
    curve: np.ndarray
    rates: np.ndarray
    families: tuple[np.ndarray, np.ndarray]  # where each begins, and their members


def pose(
    observation: Observation, given: Assumptions, clock: Clock, before_now: np.ndarray | None
) -> Problem:
    """Nodes in the mask `before_now` heard before the last step."""
    graph, candidates = observation.graph, observation.candidates
    # Where all arcs are alike, those who have not heard need only be counted.
    kept = candidates.copy()
    if graph.probabilities is not None:
        kept[graph.indices[candidates[graph.tails]]] = True
    members, inner = np.flatnonzero(kept), graph.subgraph(kept)
    never = np.where(candidates[kept], 0, 1).astype(np.int32)
    found = find_links(inner, never, np.ones(len(members), np.int32))
    links = np.empty(len(found.neighbours), LINK)
    links["other"], links["inward"], links["outward"] = found[1], found.inward, found.outward

    nodes = np.zeros(len(members), NODE)
    nodes["first_link"], nodes["end_link"] = found.indptr[:-1], found.indptr[1:]
    nodes["refusals"] = graph.degrees[kept] - inner.degrees
    nodes["state"], nodes["parent"] = observation.states[kept], NO_PARENT
    if observation.recovered is not None:
        nodes["recovered"] = (observation.recovered & observation.heard)[kept]
    if observation.parents is not None:
        parents, number = observation.parents[kept], np.where(kept, np.cumsum(kept) - 1, _NO_LINK)
        nodes["parent"] = np.where(parents == NO_PARENT, NO_PARENT, number[parents])
    _bound_times(nodes, clock.records[kept], clock, given)
    if before_now is not None:
        nodes["high"][before_now[kept]] = clock.last_record

    setting = Setting(
        n_nodes=float(graph.n_nodes),
        step=float(clock.stepwise),
        retries=clock.stepwise and given.model == "si",
        time_noise=float(given.time_noise / clock.unit),
        start_known=clock.start is not None,
        now_known=clock.now is not None,
        first_record=float(clock.first_record),
        last_record=float(clock.last_record),
        span=float(clock.span),
        paced=clock.paced,
        n_sources=given.sources or 0,
        log_hiding=math.log(given.hiding) if clock.stepwise and clock.start is not None else 0.0,
    )
    curve, rates = _curve(clock, observation.heard.sum()), rate_priors(observation, given, clock)
    return Problem(
        members, inner.undirected, clock, setting, nodes, links, curve, rates, _families(nodes)
    )


def _bound_times(nodes: np.ndarray, records: np.ndarray, clock: Clock, given: Assumptions) -> None:
    low, high = records, records + max(clock.resolution, _FINEST)
    if clock.stepwise:
        low, high = records - 0.5, records + 0.5
        if given.time_noise:  # a time is never reported outside known bounds, so errors pile up
            low = np.where(records == clock.start, -np.inf, low)
            high = np.where(records == clock.now, np.inf, high)
    nodes["timed"] = np.isfinite(records)
    nodes["low"], nodes["high"] = low, np.where(nodes["timed"], high, np.inf)


def _curve(clock: Clock, n_heard: int) -> np.ndarray:
    """How many have heard by each time, as far as the records tell. It is 1 from the start."""
    moments, counts = np.unique(clock.records[clock.timed], return_counts=True)
    if len(moments) < 2:
        return np.array([(0, max(n_heard / 2, 1), 0, 0)], KNOT)
    # Records that share a time are spread over the range that it stands for.
    width = np.minimum(np.diff(moments, append=np.inf), clock.resolution or clock.stepwise)
    ranks = np.unique(np.geomspace(1, counts.sum(), 16).round())
    edges = np.column_stack([moments, moments + np.maximum(width, _FINEST)]).ravel()
    totals = np.column_stack([np.cumsum(counts) - counts, np.cumsum(counts)]).ravel()
    groups = np.searchsorted(totals[1::2], ranks)
    times = np.unique(edges[np.concatenate([2 * groups, 2 * groups + 1])])
    curve = np.zeros(len(times) + 1, KNOT)
    curve["time"] = np.append(times[0] - 1, times)
    on_record = np.interp(curve["time"], np.maximum.accumulate(edges), totals)
    curve["count"] = np.maximum(on_record * n_heard / counts.sum(), 1)
    gaps = np.diff(curve["time"])
    curve["slope"][:-1] = np.diff(curve["count"]) / gaps
    curve["integral"][1:] = np.cumsum(gaps * (curve["count"][1:] + curve["count"][:-1]) / 2)
    return curve


def _families(nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sets that named parents join, and that no record holds in place."""
    root = np.where(nodes["parent"] >= 0, nodes["parent"], np.arange(len(nodes)))
    for _ in range(len(nodes).bit_length()):
        root = root[root]
    sizes = np.bincount(root)
    loose = (sizes > 1) & (np.bincount(root, nodes["timed"]) == 0)
    members = np.flatnonzero(loose[root])
    return np.append(0, np.cumsum(sizes[loose])), members[np.argsort(root[members], kind="stable")]


def begin_chain(problem: Problem, rng: np.random.Generator) -> Chain:
    nodes, rates, clock = problem.nodes.copy(), problem.rates.copy(), problem.clock
    free = rates["deviation"] > 0
    rates["value"][free] = np.exp(rng.normal(rates["centre"], rates["deviation"] / 2))[free]
    if free[MISSING]:
        rates["value"][MISSING] = 1 / clock.span  # so that nobody lacks a teller at first
    heard = nodes["state"] == HEARD
    times = _guess_times(problem, rates["value"][LAG], rng)
    now = clock.now
    if now is None:
        now = times[heard].max(initial=clock.last_record) + (not clock.stepwise) * 0.01
    times = np.minimum(times, np.where(nodes["timed"], now, np.minimum(now, nodes["high"] - 1)))
    children = np.flatnonzero(nodes["parent"] >= 0)
    for _ in range(_GENERATIONS):  # a parent heard before its child, whatever the records say
        before = times[children] - (1 if clock.stepwise else 1e-3)
        np.minimum.at(times, nodes["parent"][children], before)
    first = np.argmin(np.where(heard, times, np.where(nodes["state"] < 0, np.inf, times + 1e9)))
    heard[first] = True  # there is at least one source
    if clock.start is not None:
        times = np.maximum(times, clock.start)
        times[first] = clock.start
    nodes["time"] = np.where(heard, times, NEVER)
    stops = times + rng.uniform(0.5, 1, len(nodes)) * (now - times)
    nodes["recovery"] = np.where(nodes["recovered"], stops, NEVER)
    skeleton = problem.skeleton
    nodes["heard_neighbours"] = np.bincount(skeleton.tails, heard[skeleton.indices], len(nodes))

    scalars = np.zeros(1, SCALARS)
    scalars["now"] = now
    return Chain(
        problem.setting,
        nodes,
        problem.links,
        problem.curve,
        rates,
        empty_table(),
        scalars,
        heard=np.empty(len(nodes) + 1, np.uint32),
        waits=np.empty(len(problem.links) + len(nodes) + 1, WAIT),
        changes=np.empty(skeleton.degrees.max()),
    )


def _guess_times(problem: Problem, lag: float, rng: np.random.Generator) -> np.ndarray:
    """A record's time less a lag; where there are too few, by the hops from a random node."""
    nodes, clock, skeleton = problem.nodes, problem.clock, problem.skeleton
    first, last = clock.first_record, clock.last_record
    shares = rng.random(len(nodes))
    untimed = np.flatnonzero((nodes["state"] == HEARD) & ~nodes["timed"])
    if len(untimed) and len(np.unique(clock.records[clock.timed])) < 2:
        hops = hops_from(skeleton.indptr, skeleton.indices, rng.choice(untimed))
        reach = max(hops[untimed].max(), DELAYS_IN_SPAN // 2)
        shares = np.where(hops < 0, shares, np.minimum((hops + shares) / (reach + 1), 1))
        if clock.start is None:
            first = last - (last - first) * reach / DELAYS_IN_SPAN
    times, records = first + shares * (last - first), clock.records[problem.members]
    if clock.stepwise:
        return np.where(nodes["timed"], records, times.round())
    lags = lag * rng.uniform(0.5, 1.5, len(nodes))
    return (
        np.where(nodes["timed"], nodes["low"] + shares * (nodes["high"] - nodes["low"]), times)
        - lags
    )
