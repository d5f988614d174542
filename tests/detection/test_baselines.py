from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from scipy.stats import rankdata
from small_cases import clustered_graph, examples_on, networks

from ginsd.detection.baselines.epa import Epa
from ginsd.detection.baselines.ivgd_network import InvertibleDiffusion
from ginsd.detection.baselines.jordan import Jordan
from ginsd.detection.baselines.lpsi import Lpsi, propagate_labels
from ginsd.detection.baselines.netsleuth import NetSleuth, lowest_eigenvector
from ginsd.detection.baselines.resgcn import ResGcn
from ginsd.detection.baselines.rules import Earliest
from ginsd.detection.networks.views import whole_view
from ginsd.graph import Graph
from ginsd.observation import Observation


def states_only(network, heard):
    states = np.where(np.isin(list(network), list(heard)), 1, -1).astype(np.int8)
    return Observation(Graph.from_networkx(network), states, np.full(len(network), np.nan))


@given(networks(directed=False))
def test_label_propagation_reaches_its_closed_form(network):
    labels = np.random.default_rng(0).integers(-1, 2, (len(network), 2))
    adjacency = nx.to_numpy_array(network)
    scale = np.maximum(adjacency.sum(0), 1) ** -0.5
    exact = 0.5 * np.linalg.solve(
        np.eye(len(network)) - 0.5 * adjacency * np.outer(scale, scale), labels
    )
    np.testing.assert_allclose(
        propagate_labels(Graph.from_networkx(network), labels, 0.5), exact, atol=1e-4
    )


def test_lpsi_names_the_middle_of_each_infected_stretch():
    seen = states_only(nx.cycle_graph(20), [2, 3, 4, 10, 11, 12, 13, 14])
    assert np.flatnonzero(Lpsi(0.5).predict(seen).sources).tolist() == [3, 12]


@pytest.mark.parametrize("seed", range(5))
def test_epa_with_one_source_follows_its_definition(seed):
    network = nx.connected_watts_strogatz_graph(60, 4, 0.2, seed=seed)
    infected = nx.ego_graph(network, 0, 3)
    radius = nx.radius(infected)

    def score(root):
        levels = nx.shortest_path_length(infected, root)
        age = sum(
            infected.degree[node] / network.degree[node] * (1 + np.log(network.degree[node]))
            for node, level in levels.items()
            if level < radius
        )
        return age / max(levels.values())

    epa = Epa(rounds=10, contenders=100)
    epa.source_share = 1 / 60
    (named,) = np.flatnonzero(epa.predict(states_only(network, infected)).sources)
    assert score(named) == pytest.approx(max(map(score, infected)))


def test_epa_names_k_sources_and_one_in_every_component():
    epa = Epa(rounds=10, contenders=32)
    epa.source_share = 3 / 30
    named = epa.predict(states_only(nx.cycle_graph(30), [*range(15), 20])).sources
    assert named.sum() == 3 and named[20]


def test_ivgd_inverts_its_own_forward_model():
    torch.manual_seed(0)
    view, diffusion = whole_view(clustered_graph()), InvertibleDiffusion(16)
    diffusion.p_logit.data.fill_(-3)  # small enough for g to contract
    x = torch.rand(120)
    torch.testing.assert_close(diffusion.invert(view, diffusion(view, x), 60), x, atol=1e-3, rtol=0)


def test_earliest_names_all_who_share_the_smallest_time():
    graph = Graph.from_networkx(nx.path_graph(4))
    seen = Observation(graph, np.array([0, 1, 1, 1], np.int8), np.array([np.nan, 5, 7, 5]))
    assert Earliest().predict(seen).sources.tolist() == [False, True, False, True]
    assert rankdata(Earliest().predict(seen).scores).tolist() == [1, 3.5, 2, 3.5]


@given(networks(directed=False))
def test_jordan_ranks_each_component_by_eccentricity(network):
    infected = network.subgraph([node for node in network if node % 4 != 3])
    found = Jordan().predict(states_only(network, infected))
    for nodes in map(sorted, nx.connected_components(infected)):
        furthest = np.array([nx.eccentricity(infected.subgraph(nodes), node) for node in nodes])
        assert np.array_equal(found.sources[nodes], furthest == furthest.min())
        assert np.array_equal(rankdata(found.scores[nodes]), rankdata(-furthest))


def test_jordan_may_name_an_unknown_node_and_needs_few_probes():
    seen = states_only(nx.path_graph(102), range(101))
    seen.states[[50, 101]] = 0
    assert np.flatnonzero(Jordan(probes=3).predict(seen).sources).tolist() == [50]


def grounded_laplacian(network, infected):
    return nx.laplacian_matrix(network, weight=None).toarray()[np.ix_(infected, infected)]


@pytest.mark.parametrize("seed", range(3))
def test_netsleuth_follows_its_definition(seed):
    network = nx.powerlaw_cluster_graph(80, 3, 0.3, seed=seed)
    infected = sorted(nx.ego_graph(network, 40, 2))
    sleuth = NetSleuth()
    sleuth.source_share = 3 / 80
    found = sleuth.predict(states_only(network, infected))
    for named in np.argsort(-found.scores)[:3]:
        vector = np.linalg.eigh(grounded_laplacian(network, infected))[1][:, 0]
        assert named == infected.pop(np.abs(vector).argmax()) and found.sources[named]
    assert found.sources.sum() == 3


def test_on_a_large_outbreak_netsleuths_iteration_finds_the_same_vector():
    network = nx.convert_node_labels_to_integers(nx.grid_2d_graph(40, 40))
    infected = sorted(nx.ego_graph(network, 820, 15))
    graph, kept = Graph.from_networkx(network), np.isin(range(1600), infected)
    exact = np.abs(np.linalg.eigh(grounded_laplacian(network, infected))[1][:, 0])
    found = lowest_eigenvector(graph.subgraph(kept), graph.degrees[kept], 20)
    np.testing.assert_allclose(found, exact / exact.max(), atol=0.01)


def test_netsleuth_names_k_sources_in_fewer_rounds():
    sleuth = NetSleuth(rounds=2)
    sleuth.source_share = 7 / 120
    assert sleuth.predict(examples_on(clustered_graph(), 1)[0].observation).sources.sum() == 7


@pytest.mark.parametrize("taught", [False, True])
def test_resgcn_reads_recovery_only_if_training_showed_it(taught):
    def with_recovery(example):
        seen = example.observation
        return replace(example, observation=replace(seen, recovered=seen.times == 0))

    examples, model = examples_on(clustered_graph(), 6), ResGcn(steps=5)
    lessons = list(map(with_recovery, examples)) if taught else examples
    model.fit(lessons[:4], lessons[4:], np.random.default_rng(0))
    plain, shown = (model.predict(e.observation) for e in (examples[0], with_recovery(examples[0])))
    assert np.array_equal(plain.scores, shown.scores) != taught
