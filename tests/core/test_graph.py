import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_cases import networks

from ginsd.graph import Graph
from ginsd.pipeline.synthetic import coauthor_graph


def arcs(graph):
    return set(zip(graph.name_of(graph.tails), graph.name_of(graph.indices), strict=True))


@given(networks(), st.data())
def test_a_graph_and_its_views_match_networkx(network, data):
    graph = Graph.from_networkx(network)
    assert graph.n_edges == network.number_of_edges()
    assert arcs(graph) == set(network.to_directed().edges)
    assert arcs(graph.reversed) == set(network.to_directed().reverse().edges)
    assert arcs(graph.undirected) == set(network.to_undirected().to_directed().edges)
    keep = np.array([data.draw(st.booleans()) for _ in network])
    part = network.subgraph(np.flatnonzero(keep).tolist())
    assert arcs(graph.subgraph(keep)) == set(part.to_directed().edges)


def test_loops_go_and_a_repeated_edge_keeps_its_largest_probability():
    graph = Graph.from_edges([0, 1, 2, 1], [1, 0, 2, 2], 3, probabilities=[0.25, 0.5, 1, 0.125])
    assert graph.indices.tolist() == [1, 0, 2, 1]
    assert graph.probabilities.tolist() == [0.5, 0.5, 0.125, 0.125]


def test_the_generated_graph_has_the_density_and_clustering_of_dblp():
    graph = coauthor_graph(8000, np.random.default_rng(0))
    network = nx.from_scipy_sparse_array(graph.adjacency)
    assert graph.degrees.mean() == pytest.approx(6.62, rel=0.05)
    assert nx.average_clustering(network) == pytest.approx(0.63, abs=0.05)
    assert nx.is_connected(network)
