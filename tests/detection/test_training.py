from itertools import repeat

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from small_cases import clustered_graph, networks

from ginsd.detection.networks import dgl
from ginsd.detection.networks.layers import dense
from ginsd.detection.networks.network import Network
from ginsd.detection.networks.sampling import sampled_view
from ginsd.detection.networks.training import train
from ginsd.detection.networks.views import NODE_COST, whole_view
from ginsd.errors import GinsdError
from ginsd.graph import Graph


@given(networks(directed=False))
def test_convolution_matches_the_dense_formula_in_each_copy(network):
    looped = nx.to_numpy_array(network) + np.eye(len(network))
    scale = looped.sum(0) ** -0.5
    features = np.random.default_rng(0).normal(size=(2, len(network), 3)).astype(np.float32)
    view = whole_view(Graph.from_networkx(network), copies=2)
    found = view.convolve(torch.from_numpy(features).flatten(0, 1)).view(features.shape)
    np.testing.assert_allclose(found, looped * np.outer(scale, scale) @ features, atol=1e-5)


@pytest.mark.parametrize("graph", [clustered_graph(2000), Graph.from_networkx(nx.star_graph(3000))])
def test_a_sample_stays_within_its_budget(graph):
    rng = np.random.default_rng(0)
    for _ in range(20):
        view = sampled_view(graph, 3000, rng)
        assert view.graph.num_edges() + (NODE_COST - 1) * len(view.nodes) <= 3000
        assert view.core.any()


def test_a_core_node_sees_what_it_would_in_the_whole_graph():
    graph, features = clustered_graph(2000), torch.randn(2000, 2)
    view = sampled_view(graph, 5000, np.random.default_rng(0))
    core = view.core.bool()
    whole = whole_view(graph).convolve(features)[view.nodes]
    torch.testing.assert_close(view.convolve(features[view.nodes])[core], whole[core])


@given(networks(directed=False))
def test_propagation_has_the_outputs_and_gradients_of_dgls(network):
    view = whole_view(Graph.from_networkx(network), copies=2)
    torch.sparse_csr_tensor(view.indptr, view.senders, view.senders, check_invariants=True)
    values, pull = torch.randn(len(view.core), requires_grad=True), torch.randn(len(view.core))
    both = view.neighbour_sum(values), dgl.ops.copy_u_sum(view.graph, values) - values
    torch.testing.assert_close(*both)
    torch.testing.assert_close(*(torch.autograd.grad(out, values, pull) for out in both))


@pytest.mark.parametrize("n", [10, 40])
def test_dense_is_a_linear_layer(n):
    inputs = [torch.randn(shape, requires_grad=True) for shape in [(3000, n), (7, n), (7,)]]
    ours, theirs = dense(*inputs), torch.nn.functional.linear(*inputs)
    torch.testing.assert_close(ours, theirs)
    gradients = (torch.autograd.grad(out.square().mean(), inputs) for out in (ours, theirs))
    torch.testing.assert_close(*gradients)


class Seeker(Network):
    """Its one weight seeks the number that stands in for a batch."""

    def __init__(self):
        super().__init__(balance=False)
        self.weight, self.steps = torch.nn.Parameter(torch.zeros(())), 0

    def loss(self, batch):
        self.steps += self.training
        return (self.weight - batch).square()


def test_training_stops_early_and_keeps_the_weights_that_validated_best():
    network = Seeker()
    train(network, repeat(100.0), [1.5], steps=100, learning_rate=0.1, patience=2)
    assert network.steps == 40
    assert network.weight.item() == pytest.approx(1.5, abs=0.1)


def test_divergence_is_an_error():
    with pytest.raises(GinsdError, match="diverged"):
        train(Seeker(), repeat(np.nan), [1.0], steps=10, learning_rate=0.1, patience=2)
