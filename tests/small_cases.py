"""Small graphs and examples that several test files use."""

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from ginsd.diffusion.masks import observe
from ginsd.diffusion.snapshots import draw_cascade
from ginsd.graph import Graph
from ginsd.observation import NO_PARENT, Example


@st.composite
def networks(draw, max_nodes=12, directed=None):
    """NetworkX graphs on 0..n-1, often disconnected."""
    n = draw(st.integers(1, max_nodes))
    network = nx.empty_graph(
        n, nx.DiGraph if draw(st.booleans()) and directed is None else nx.Graph
    )
    node = st.integers(0, n - 1)
    network.add_edges_from((a, b) for a, b in draw(st.lists(st.tuples(node, node))) if a != b)
    return network


def examples_on(graph, count, delta=0.2, seed=0, **mask):
    rng = np.random.default_rng(seed)
    cascades = [draw_cascade(graph, rng) for _ in range(count)]
    return [Example(observe(graph, cascade, delta, rng, **mask), cascade) for cascade in cascades]


def clustered_graph(n=120):
    return Graph.from_networkx(nx.powerlaw_cluster_graph(n, 3, 0.3, seed=1))


def sir_histories(graph, rate, recovery, count, rng):
    """Times of hearing, recoveries and tellers, in many outbreaks from a uniform source."""
    n = graph.n_nodes
    periods = rng.exponential(1 / recovery, (count, n))
    delays = rng.exponential(1 / rate, (count, graph.n_arcs))
    chances = 1 if graph.probabilities is None else graph.probabilities
    delays[(delays > periods[:, graph.tails]) | (rng.random(delays.shape) > chances)] = np.inf
    times, tellers = np.full((count, n), np.inf), np.full((count, n), NO_PARENT)
    times[np.arange(count), rng.integers(n, size=count)] = 0
    for _ in range(n):
        for arc, (tail, head) in enumerate(zip(graph.tails, graph.indices, strict=True)):
            sooner = times[:, tail] + delays[:, arc] < times[:, head]
            times[sooner, head] = times[sooner, tail] + delays[sooner, arc]
            tellers[sooner, head] = tail
    return times, times + periods, tellers
