"""Slow, obvious containment, to check the fast code against."""

import itertools

import numpy as np

from ginsd.containment.contest import TRUTH_SALT
from ginsd.containment.kernels import coin
from ginsd.graph import Graph


def random_graph(rng, max_nodes=10):
    n = int(rng.integers(2, max_nodes + 1))
    tails, heads = rng.integers(n, size=(2, rng.integers(n, 2 * n + 1)))
    return Graph.from_edges(tails, heads, n, directed=bool(rng.integers(2)))


def arcs_of(graph):
    return list(zip(graph.tails.tolist(), graph.indices.tolist(), strict=True))


def world_of(graph, campaigns, start, key):
    """The rumor's live arcs, the truth's, who heard earlier and who newly heard."""
    draw, arcs, nodes = int(key) % start.n_draws, arcs_of(graph), range(graph.n_nodes)
    if start.spent is None:
        spent = dict.fromkeys(nodes, 0)
        earlier = {i for i in nodes if coin(key, i, i) < start.earlier[i]}
        newly = {i for i in nodes if coin(key, i, i) < start.earlier[i] + start.newly[i]} - earlier
    else:
        spent = np.nan_to_num(start.spent[draw]).tolist()
        earlier = {i for i in nodes if start.spent[draw, i] == 1}
        newly = {i for i in nodes if start.spent[draw, i] < 1}

    def live(key, chances, spent):
        return [
            (a, b)
            for (a, b), p in zip(arcs, np.broadcast_to(chances, len(arcs)), strict=True)
            if spent[a] < 1 and coin(key, a, b) < p * (1 - spent[a]) / (1 - p * spent[a])
        ]

    p = start.p[draw] if campaigns.p is None else campaigns.p
    truth = live(key, p, [0] * graph.n_nodes)
    if campaigns.model == "mcicm":
        truth = live(key ^ np.uint64(TRUTH_SALT), campaigns.p_limiting, [0] * graph.n_nodes)
    return live(key, p, spent), truth, earlier, newly


def misled(world, delay, seeds):
    """Who ends with the rumor, by the rules as the paper states them."""
    rumor_arcs, truth_arcs, earlier, newly = world
    rumor, truth = earlier | newly, set()
    rumor_front, truth_front, step = newly, set(), 0
    while rumor_front:
        if step == delay:
            truth = truth_front = set(seeds) - rumor
        truth_front = {b for a, b in truth_arcs if a in truth_front} - rumor - truth
        truth = truth | truth_front
        rumor_front = {b for a, b in rumor_arcs if a in rumor_front} - rumor - truth
        rumor, step = rumor | rumor_front, step + 1
    return rumor


def saved(world, delay, seeds):
    return misled(world, delay, []) - misled(world, delay, seeds)


def exact_savings(graph, model, p, source, delay, k):
    """The expected saving of every set of up to k seeds, over every outcome of every edge's coin.

    For "mcicm" the truth always passes. An undirected edge has one coin for both ways.
    """
    arcs = arcs_of(graph)
    edges = [(a, b) for a, b in arcs if graph.directed or a < b]
    sets = [s for size in range(k + 1) for s in itertools.combinations(range(graph.n_nodes), size)]
    totals = dict.fromkeys(map(frozenset, sets), 0.0)
    for coins in itertools.product([False, True], repeat=len(edges)):
        live = list(itertools.compress(edges, coins))
        live += [] if graph.directed else [(b, a) for a, b in live]
        world = (live, live if model == "coicm" else arcs, set(), {source})
        chance = p ** sum(coins) * (1 - p) ** (len(edges) - sum(coins))
        unopposed = len(misled(world, delay, []))
        for seeds in totals:
            totals[seeds] += chance * (unopposed - len(misled(world, delay, seeds)))
    return totals
