"""A generated stand-in for a co-authorship network."""

import numpy as np

from ginsd.graph import Graph

COMMUNITY = 200  # nodes
OUTSIDERS = 0.12  # the share of established co-authors who come from anywhere


def coauthor_graph(n_nodes: int, rng: np.random.Generator) -> Graph:
    """Small cliques inside communities, with DBLP's mean degree (6.6) and clustering (0.63).

    Each paper brings in one or more newcomers, beside one or more established authors. Those are
    mostly of the same community, and more often its early members.
    """
    newcomers = rng.geometric(0.58, n_nodes)
    first = np.cumsum(newcomers) - newcomers + 1
    newcomers, first = newcomers[first < n_nodes], first[first < n_nodes]
    newcomers = np.minimum(newcomers, n_nodes - first)
    sizes = newcomers + rng.geometric(0.521, len(first))

    paper = np.repeat(np.arange(len(sizes)), sizes)
    seat = np.arange(len(paper)) - (np.cumsum(sizes) - sizes)[paper]
    earlier = first[paper]
    anyone = (rng.random(len(paper)) * earlier).astype(np.int64)
    local = np.where(rng.random(len(paper)) < OUTSIDERS, anyone, earlier - 1)
    founder = local - local % COMMUNITY
    members = np.minimum(COMMUNITY, earlier - founder)
    established = founder + (rng.random(len(paper)) ** 2.2 * members).astype(np.int64)
    author = np.where(seat < newcomers[paper], earlier + seat, established)

    pairs = [np.flatnonzero(seat >= gap) for gap in range(1, sizes.max())]
    tails = np.concatenate([author[later] for later in pairs])
    heads = np.concatenate([author[later - gap] for gap, later in enumerate(pairs, 1)])
    return Graph.from_edges(tails, heads, n_nodes)
