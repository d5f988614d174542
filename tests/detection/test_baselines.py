import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from small_cases import clustered_graph, networks

from ginsd.detection.baselines.epa import Epa
from ginsd.detection.baselines.ivgd_network import InvertibleDiffusion
from ginsd.detection.baselines.lpsi import Lpsi, propagate_labels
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
