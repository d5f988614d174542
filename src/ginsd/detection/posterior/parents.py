"""What a named parent implies besides the one telling."""

from dataclasses import replace

import numpy as np

from ginsd.graph import Graph
from ginsd.observation import HEARD, NO_PARENT, Observation


def with_named_tellings(observation: Observation) -> Observation:
    """Whoever told someone, or was told, has heard; and there is an arc between the two."""
    if observation.parents is None:
        return observation
    graph, n = observation.graph, observation.graph.n_nodes
    parents = np.where(observation.parents == np.arange(n), NO_PARENT, observation.parents)
    named = parents != NO_PARENT
    children, tellers = np.flatnonzero(named), parents[named]
    named[tellers] = True
    states = np.where(named & observation.incomplete, HEARD, observation.states).astype(np.int8)

    linked = np.zeros(n, bool)
    linked[graph.indices[parents[graph.indices] == graph.tails]] = True
    if (lacking := ~linked[children]).any():
        chances = graph.probabilities
        if chances is not None:
            chances = np.append(
                chances, np.full(lacking.sum(), chances.mean() if len(chances) else 1)
            )
        graph = Graph.from_edges(
            np.append(graph.tails, tellers[lacking]),
            np.append(graph.indices, children[lacking]),
            n,
            directed=graph.directed,
            names=graph.names,
            probabilities=chances,
        )
    return replace(observation, graph=graph, states=states, parents=parents.astype(np.int32))
