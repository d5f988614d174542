"""The forms in which users hand over a graph, observations and a method's settings."""

from __future__ import annotations

import logging
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

import numpy as np
import pandas as pd

from ginsd.detection.parameters import checked_parameters
from ginsd.detection.registry import find_method
from ginsd.errors import GinsdError, unknown_name
from ginsd.graph import Graph
from ginsd.io.columns import Column
from ginsd.io.edge_columns import Ends
from ginsd.io.graph_formats import network_edges
from ginsd.io.graphs import read_graph
from ginsd.io.names import all_names, named_nodes
from ginsd.io.observations import Unlisted, read_observations
from ginsd.io.times import DateOrder, Moment
from ginsd.observation import Observation

if TYPE_CHECKING:
    import networkx as nx

log = logging.getLogger(__name__)

GraphLike: TypeAlias = "nx.Graph | Graph | str | Path"
ObservationsLike: TypeAlias = pd.DataFrame | Observation | str | Path
Nodes: TypeAlias = Hashable | Iterable[Hashable]


class Reading(TypedDict, total=False):
    """The keywords of `read_graph` and `read_observations`, which the other calls pass on."""

    directed: bool | None
    probability: str | None
    ends: Ends | None
    node: Column | None
    state: Column | None
    time: Column | None
    parent: Column | None
    cascade: Column | None
    now: Moment | None
    unlisted: Unlisted | None
    dates: DateOrder | None
    trust_times: bool


READING = tuple(Reading.__annotations__)
GRAPH_READING = ("directed", "probability", "ends")


def as_graph(graph: GraphLike, **reading: Unpack[Reading]) -> Graph:
    for name in reading.keys() - READING:
        raise unknown_name("option", name, READING)
    options = {name: value for name, value in _given(reading).items() if name in GRAPH_READING}
    if isinstance(graph, str | Path):
        graph = read_graph(graph, **options)
    elif isinstance(graph, Graph):
        _refuse_idle(options, "a ginsd.Graph")
    else:
        import networkx as nx

        if not isinstance(graph, nx.Graph):
            raise GinsdError(f"the graph must be a NetworkX graph or a path, not {type(graph)}")
        directed, probability = options.pop("directed", None), options.pop("probability", None)
        _refuse_idle(options, "a NetworkX graph")
        graph = network_edges(graph).graph("the graph", directed, probability)
    if not graph.n_arcs:
        raise GinsdError("the graph has no edges")
    kind = "directed" if graph.directed else "undirected"
    chances = "" if graph.probabilities is None else " with probabilities"
    log.info(f"Graph: {graph.n_nodes:,} nodes, {graph.n_edges:,} {kind} edges{chances}.")
    return graph


def as_observation(
    observations: ObservationsLike, graph: Graph, **reading: Unpack[Reading]
) -> Observation:
    options = observation_reading(reading)
    if isinstance(observations, Observation):
        _refuse_idle(options, "a ginsd.Observation")
        seen = observations
    elif isinstance(observations, pd.DataFrame | str | Path):
        seen = read_observations(observations, graph, **options)
    else:
        raise GinsdError(f"observations must be a DataFrame or a path, not {type(observations)}")
    log.info(
        f"Observations: {seen.heard.sum():,} heard ({np.isfinite(seen.times).sum():,} with a "
        f"time), {(~seen.candidates).sum():,} not heard, {seen.incomplete.sum():,} unknown."
    )
    return seen


def observation_reading(reading: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in _given(reading).items() if name not in GRAPH_READING}


def _given(reading: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in reading.items() if value is not None}


def _refuse_idle(options: Mapping[str, Any], thing: str) -> None:
    if options:
        raise GinsdError(f"{', '.join(options)} cannot act on {thing}, which is already read")


def as_nodes(graph: Graph, names: Nodes) -> list[int]:
    """One name, or several. A tuple is one name if the graph has it."""
    single = isinstance(names, str) or (isinstance(names, tuple) and names in set(all_names(graph)))
    several: Iterable[Any] = names if isinstance(names, Iterable) and not single else [names]
    return named_nodes(graph, several)


def method_parameters(method: str, given: Mapping[str, Any]) -> dict[str, Any]:
    found = find_method(method)
    return found.defaults | checked_parameters(found.parameters, given)


def without_probabilities(graph: Graph) -> Graph:
    """For when the user gives one p, which then holds for every edge."""
    if graph.probabilities is None:
        return graph
    log.warning("The given p replaces the graph's own edge probabilities.")
    return replace(graph, probabilities=None)
