"""`sir`, `lt` and `delayed`, each against a slow simulation of its definition."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ks_2samp
from small_cases import clustered_graph, networks
from workflow_runs import ROOT

import ginsd
from ginsd.cli.main import main
from ginsd.diffusion.masks import observe, without_some_edges
from ginsd.diffusion.models import SPREAD_MODELS
from ginsd.diffusion.snapshots import draw_cascade
from ginsd.diffusion.spread import spread
from ginsd.graph import Graph

NETWORK = nx.DiGraph([(0, 1), (0, 2), (1, 2), (2, 1), (1, 3), (2, 3), (3, 4), (4, 1), (2, 4)])
P, RUNS = np.array([0.8, 0.5, 0.6, 0.7, 0.4]), 3000


def slow_sir(rng, rate, recovery, duration):
    """Gillespie's algorithm."""
    times, recovered, now = {0: 0.0}, set(), 0.0
    while infectious := sorted(times.keys() - recovered):
        events = [(node, recovery) for node in infectious]
        events += [(head, rate) for _, head in NETWORK.edges(infectious) if head not in times]
        rates = np.array([event[1] for event in events])
        now += rng.exponential(1 / rates.sum())
        if now > duration:
            break
        node = events[np.searchsorted(rates.cumsum(), rng.random() * rates.sum())][0]
        recovered |= {node} & times.keys()
        times.setdefault(node, now)
    return times, recovered


def slow_lt(rng):
    thresholds, times = rng.random(5), {0: 0}
    for step in range(1, 5):
        before = set(times)
        for node in set(NETWORK) - before:
            if len(before & set(NETWORK.pred[node])) / NETWORK.in_degree[node] >= thresholds[node]:
                times[node] = step
    return times, set()


def slow_delayed(rng, delay_shape):
    times, arrivals = {}, [(0.0, 0)]
    while arrivals:
        arrivals.sort()
        time, node = arrivals.pop(0)
        if times.setdefault(node, time) == time:
            told = [other for other in NETWORK[node] if rng.random() < P[node]]
            arrivals += [(time + rng.gamma(delay_shape) / delay_shape, other) for other in told]
    return times, set()


@pytest.mark.parametrize(
    ("model", "slow", "settings"),
    [
        ("sir", slow_sir, {"rate": 1.5, "recovery": 0.7, "duration": 1.5}),
        ("lt", slow_lt, {}),
        ("delayed", slow_delayed, {"delay_shape": 2}),
    ],
)
def test_a_model_follows_its_definition(model, slow, settings):
    rng, graph = np.random.default_rng(0), Graph.from_networkx(NETWORK)
    ours = [spread(graph, [0], P, rng, model=model, **settings) for _ in range(RUNS)]
    theirs = [slow(rng, **settings) for _ in range(RUNS)]
    fast = np.minimum([cascade.times for cascade in ours], 99)
    plain = np.array([[times.get(node, 99) for node in range(5)] for times, _ in theirs])
    for weights in [*np.eye(5)[1:], np.ones(5), [0, 1, -1, 0, 0]]:  # each time, and how they vary
        assert ks_2samp(fast @ weights, plain @ weights, method="asymp").pvalue > 0.001
    if model == "sir":
        shares = [np.mean([node in recovered for _, recovered in theirs]) for node in range(5)]
        np.testing.assert_allclose(np.mean([c.recovered for c in ours], 0), shares, atol=0.035)


@given(networks(), st.sampled_from(list(SPREAD_MODELS)), st.sampled_from([None, 1.5]))
def test_every_infected_node_has_an_earlier_neighbour_as_its_parent(network, model, duration):
    graph, rng = Graph.from_networkx(network), np.random.default_rng(0)
    cascade = spread(graph, [0], 0.7, rng, model=model, duration=duration)
    assert np.flatnonzero(cascade.sources).tolist() == [0]
    assert np.array_equal(cascade.parents >= 0, cascade.infected & ~cascade.sources)
    assert cascade.times[cascade.infected].max() <= cascade.end == (duration or cascade.end)
    for node in np.flatnonzero(cascade.parents >= 0):
        parent = cascade.parents[node]
        assert network.has_edge(parent, node) and cascade.times[parent] < cascade.times[node]


@pytest.mark.parametrize("model", ["sir", "delayed"])
def test_in_continuous_time_the_snapshot_is_taken_just_as_theta_is_reached(model):
    cascade = draw_cascade(clustered_graph(), np.random.default_rng(0), model=model)
    assert cascade.infected.sum() == 36 and cascade.end == cascade.times[cascade.infected].max()


def test_with_a_duration_no_outbreak_is_discarded():
    pair, rng = Graph.from_edges([0], [1], 2), np.random.default_rng(0)
    drawn = [draw_cascade(pair, rng, model="sir", rate=3, duration=99) for _ in range(2000)]
    assert np.mean([c.infected.sum() == 1 for c in drawn]) == pytest.approx(1 / 4, abs=0.03)


def test_field_records_are_late_rounded_and_missing_and_hide_the_start():
    graph, rng = clustered_graph(3000), np.random.default_rng(0)
    cascade = draw_cascade(graph, rng, model="delayed", sources=1)
    plain, seen = (
        observe(graph, cascade, 0.2, np.random.default_rng(1), **evidence)
        for evidence in ({}, {"lag": 1, "resolution": 0.25, "undated": 0.2})
    )
    timed = np.isfinite(seen.times)
    assert np.array_equal(seen.states, plain.states) and (seen.start, seen.end) == (None, None)
    assert timed.sum() / seen.heard.sum() == pytest.approx(0.8, abs=0.05)
    assert (seen.times[timed] % 0.25 == 0).all() and seen.times[timed].min() == 0
    assert np.std(seen.times[timed] - plain.times[timed]) == pytest.approx(0.5**0.5, abs=0.07)


def test_missing_edges_nest():
    graph = clustered_graph(1000)
    few, many = (without_some_edges(graph, s, np.random.default_rng(0)) for s in (0.1, 0.4))
    assert many.n_edges / graph.n_edges == pytest.approx(0.6, abs=0.03)
    assert (many.adjacency > few.adjacency).nnz == (few.adjacency > graph.adjacency).nnz == 0


def test_a_setting_that_the_model_lacks_is_refused():
    for options in ({"rate": 1}, {"model": "lt", "p": 0.3}):
        with pytest.raises(ginsd.GinsdError, match="has no effect under"):
            ginsd.simulate(nx.karate_club_graph(), **options)


@pytest.mark.parametrize("model", SPREAD_MODELS)
@pytest.mark.parametrize("name", ["trial.csv", "trial.xlsx"])
def test_simulate_knows_its_own_files_under_every_model(tmp_path, model, name):
    command = ["simulate", str(ROOT / "examples/edges.csv"), "-o", str(tmp_path / name)]
    for seed in "01":
        assert main([*command, "--model", model, "--seed", seed]) == 0
