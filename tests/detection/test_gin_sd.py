from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from small_cases import clustered_graph, examples_on, networks

from ginsd.detection.detector import create_detector
from ginsd.detection.gin_sd.ablations import MeanOnly, NodeAndMean
from ginsd.detection.gin_sd.attention import FusedGATv2Conv
from ginsd.detection.gin_sd.positions import Positions, laplacian_eigenvectors
from ginsd.detection.networks import dgl
from ginsd.detection.networks.network import Network
from ginsd.detection.networks.views import whole_view
from ginsd.detection.registry import find_method
from ginsd.graph import Graph
from ginsd.observation import Observation


def detector(name="gin-sd", **changes):
    return create_detector(find_method(name).import_path, find_method(name).defaults | changes)


@pytest.mark.parametrize(
    ("heads", "width", "scale"), [(4, 16, 1), (4, 2, 30), (3, 5, 1), (2, 70, 1)]
)
def test_the_fused_layer_has_stock_dgls_outputs_and_gradients(heads, width, scale):
    torch.manual_seed(0)
    arcs = torch.randint(50, (2, 400))  # directed, unsorted, some repeated
    graph = dgl.add_self_loop(dgl.graph(tuple(arcs), num_nodes=53))
    stock, fused = dgl.nn.GATv2Conv(7, width, heads), FusedGATv2Conv(7, width, heads)
    for parameter in stock.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    fused.load_state_dict(stock.state_dict())
    features = (scale * torch.randn(53, 7)).requires_grad_()
    pull = torch.randn(53, heads, width)

    def outputs(layer):
        out = layer(graph, features)
        return out, *torch.autograd.grad(out, [features, *layer.parameters()], pull)

    for ours, theirs in zip(outputs(fused), outputs(stock), strict=True):
        assert (ours - theirs).abs().max() <= 1e-4 * theirs.abs().max()


def test_the_switch_selects_the_stock_layer_which_trains_alike():
    examples, scores = examples_on(clustered_graph(), 6), []
    for kernel, layer in [("fused", FusedGATv2Conv), ("stock", dgl.nn.GATv2Conv)]:
        model = detector(kernel=kernel, steps=3, batch_nodes=240, learning_rate=1e-3)
        model.fit(examples[:4], examples[4:], np.random.default_rng(0))
        assert type(model.network.layers[0]) is layer
        scores.append(model.predict(examples[0].observation).scores)
    np.testing.assert_allclose(*scores, atol=5e-3)


def test_without_the_afm_a_node_keeps_weights_of_its_own():
    graph, layer, features = clustered_graph(), NodeAndMean(7, 8, 2), torch.randn(120, 7)
    means = torch.stack([features[graph.neighbours(node)].mean(0) for node in range(120)])
    own, around = layer.linear.weight.split(7, dim=1)
    expected = features @ own.T + means @ around.T + layer.linear.bias
    found = layer(whole_view(graph).graph, features).flatten(1)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


def test_without_the_graph_the_edges_play_no_part():
    model, examples = (
        detector("no-graph", steps=3, eigenvectors=0),
        examples_on(clustered_graph(), 4),
    )
    model.fit(examples[:2], examples[2:], np.random.default_rng(0))
    seen = examples[0].observation
    apart = replace(seen, graph=Graph.from_edges([], [], 120))
    np.testing.assert_allclose(model.predict(apart).scores, model.predict(seen).scores)


def test_in_one_mean_a_node_and_all_its_neighbours_weigh_the_same():
    graph = whole_view(clustered_graph()).graph
    mean, stock = MeanOnly(7, 8, 2).eval(), dgl.nn.GATv2Conv(7, 8, 2)
    stock.attn.data.zero_()
    stock.fc_src.load_state_dict(mean.linear.state_dict())
    features = torch.randn(120, 7)
    torch.testing.assert_close(mean(graph, features), stock(graph, features), atol=1e-4, rtol=0)


@pytest.mark.parametrize(("balance", "xi"), [(True, 1 / 3), (False, 1)])
def test_the_loss_weighs_the_others_by_xi(balance, xi):
    network = Network(balance=balance)
    network.source_share.fill_(0.25)
    chances = torch.tensor([0.9, 0.2, 0.3, 0.4])
    view = whole_view(Graph.from_networkx(nx.path_graph(4)))
    loss = network.cross_entropy(view, chances.logit(), torch.tensor([1.0, 0, 0, 0]))
    assert float(loss) == pytest.approx(-np.log(0.9) - xi * np.log(0.8 * 0.7 * 0.6), rel=1e-5)


def test_the_inputs_are_the_papers():
    graph = Graph.from_networkx(nx.path_graph(3))
    seen = Observation(graph, np.array([1, 0, -1], np.int8), np.array([2, np.nan, np.nan]))
    inputs = detector(eigenvectors=2).inputs(seen)
    np.testing.assert_allclose(abs(inputs[:, 2]), [0.5**0.5, 0.5**0.5, 1], rtol=1e-6)
    assert inputs[:, [0, 1, 3]].tolist() == [[1, 2, 0], [0, -1, 0], [-1, -1, -1]]
    assert detector("no-pem").inputs(seen).tolist() == [[1, 2], [0, -1], [-1, -1]]
    assert detector("state-only").inputs(seen).tolist() == [[1], [0], [-1]]


def check_against_a_dense_solver(network):
    vectors = laplacian_eigenvectors(Graph.from_networkx(network), 8)
    laplacian = nx.normalized_laplacian_matrix(network).toarray()
    values = np.linalg.eigvalsh(laplacian)[nx.number_connected_components(network) :][:8]
    found, padding = vectors[:, : len(values)], vectors[:, len(values) :]
    assert np.linalg.norm(laplacian @ found - found * values, axis=0).max(initial=0) < 1e-4
    np.testing.assert_allclose(found.T @ found, np.eye(len(values)), atol=1e-4)
    assert not padding.any()
    assert (found.max(0) >= -found.min(0)).all()


@given(networks(max_nodes=20, directed=False))
def test_eigenvectors_of_small_graphs(network):
    check_against_a_dense_solver(network)


@pytest.mark.parametrize("seed", range(3))
def test_eigenvectors_of_a_larger_graph_in_many_pieces(seed):
    check_against_a_dense_solver(nx.gnm_random_graph(700, 800, seed=seed))


@pytest.mark.parametrize("infected", [0, 1, 3])
def test_few_infected_nodes_give_finite_padded_features(infected):
    graph = Graph.from_networkx(nx.path_graph(6))
    states = np.where(np.arange(6) < infected, 1, -1).astype(np.int8)
    features = Positions(8).prepare(Observation(graph, states, np.full(6, np.nan)))
    assert features.shape == (6, 8) and np.isfinite(features).all()
    assert (features[infected:] == -1).all()
    assert not features[:infected, max(0, infected - 1) :].any()
