"""An observation in the form that the sampler takes."""

import math
from dataclasses import dataclass

import numpy as np

from ginsd.detection.posterior.assumptions import Assumptions
from ginsd.detection.posterior.clock import Clock
from ginsd.detection.posterior.links import find_links
from ginsd.detection.posterior.sampler.closure import around_the_rumor, close_pairs
from ginsd.detection.posterior.sampler.curve import FINEST, contacts, record_curve
from ginsd.detection.posterior.sampler.priors import rate_priors
from ginsd.detection.posterior.sampler.state import (
    LINK,
    NODE,
    Setting,
)
from ginsd.graph import Graph
from ginsd.observation import NO_PARENT, Observation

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
    graph, candidates = _with_close_pairs(observation, given, clock), observation.candidates
    # An ordinary arc to a node that has not heard need only be counted.
    linked = candidates[graph.tails] & candidates[graph.indices]
    if graph.probabilities is not None:
        linked |= candidates[graph.tails] & (graph.probabilities != 1)
    kept = candidates.copy()
    kept[graph.indices[linked]] = True
    members, inner = np.flatnonzero(kept), _with_arcs(graph, linked).subgraph(kept)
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

    curve = record_curve(clock, observation.heard.sum())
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
        earliest_now=float(np.median(clock.records[clock.timed])) if clock.dated else -np.inf,
        contacts=float(contacts(curve, clock.span)),
        has_unit=clock.has_unit,
        n_sources=given.sources or 0,
        log_hiding=math.log(given.hiding) if clock.stepwise and clock.start is not None else 0.0,
    )
    rates = rate_priors(observation, given, clock, close_pairs=graph is not observation.graph)
    return Problem(
        members,
        inner.undirected,
        clock,
        setting,
        nodes,
        links,
        curve,
        rates,
        _families(nodes),
    )


def _with_close_pairs(observation: Observation, given: Assumptions, clock: Clock) -> Graph:
    """With arcs of negative strength where an edge may be missing, if times can show that."""
    graph = observation.graph
    if given.complete or clock.stepwise or not clock.dated:
        return graph
    tails, heads, closeness = close_pairs(graph, around_the_rumor(observation))
    if not len(tails):
        return graph
    strengths = np.ones(graph.n_arcs) if graph.probabilities is None else graph.probabilities
    usual = strengths.mean()
    return Graph.from_edges(
        np.append(graph.tails, tails),
        np.append(graph.indices, heads),
        graph.n_nodes,
        directed=True,
        probabilities=np.append(strengths, -closeness * usual),
    )


def _with_arcs(graph: Graph, arcs: np.ndarray) -> Graph:
    chances = None if graph.probabilities is None else graph.probabilities[arcs]
    indptr = np.append(0, np.cumsum(arcs))[graph.indptr]
    return Graph(indptr, graph.indices[arcs], graph.directed or chances is not None, None, chances)


def _bound_times(nodes: np.ndarray, records: np.ndarray, clock: Clock, given: Assumptions) -> None:
    low, high = records, records + max(clock.resolution, FINEST)
    if clock.stepwise:
        low, high = records - 0.5, records + 0.5
        if given.time_noise:  # a time is never reported outside known bounds, so errors pile up
            low = np.where(records == clock.start, -np.inf, low)
            high = np.where(records == clock.now, np.inf, high)
    nodes["timed"] = np.isfinite(records)
    nodes["low"], nodes["high"] = low, np.where(nodes["timed"], high, np.inf)


def _families(nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sets that named parents join, and that no record holds in place."""
    root = np.where(nodes["parent"] >= 0, nodes["parent"], np.arange(len(nodes)))
    for _ in range(len(nodes).bit_length()):
        root = root[root]
    sizes = np.bincount(root)
    loose = (sizes > 1) & (np.bincount(root, nodes["timed"]) == 0)
    members = np.flatnonzero(loose[root])
    return np.append(0, np.cumsum(sizes[loose])), members[np.argsort(root[members], kind="stable")]
