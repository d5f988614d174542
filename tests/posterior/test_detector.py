"""The posterior as its users meet it."""

import heapq
import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ginsd
from ginsd.detection.posterior.answer import best_f_set
from ginsd.detection.posterior.detector import Posterior
from ginsd.diffusion.masks import observe
from ginsd.diffusion.snapshots import draw_cascade
from ginsd.diffusion.spread import spread
from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.io.graphs import read_graph
from ginsd.metrics import decision_metrics
from ginsd.observation import HEARD, NO_PARENT, NOT_HEARD, UNKNOWN, Cascade, Example, Observation
from ginsd.studies.detection.calibration import bin_probabilities, error_and_skill

GRAPH = Graph.from_networkx(nx.powerlaw_cluster_graph(1500, 4, 0.3, seed=0))
SMALL = Graph.from_networkx(nx.powerlaw_cluster_graph(200, 3, 0.3, seed=0))
PATH = Graph.from_edges(range(29), range(1, 30), 30)


def examples(count, graph=GRAPH, model="ic", **mask):
    rng = np.random.default_rng(0)
    cascades = [draw_cascade(graph, rng, model=model) for _ in range(count)]
    return [Example(observe(graph, cascade, 0.2, rng, **mask), cascade) for cascade in cascades]


def sheet(graph, times, delta=0.0, seed=0):
    """A user's observation: neither the start nor the end is given."""
    truth = Cascade(np.asarray(times, float), np.full(graph.n_nodes, NO_PARENT), 0)
    return replace(observe(graph, truth, delta, np.random.default_rng(seed)), start=None, end=None)


def continuous_cascade(graph, n_sources, reach, rng):
    """Sources start at different moments, and delays are log-normal."""
    chosen = rng.choice(graph.n_nodes, n_sources, replace=False)
    queue = sorted((rng.uniform(0, 1.5), node, True) for node in chosen)
    times, sources = np.full(graph.n_nodes, np.inf), np.zeros(graph.n_nodes, bool)
    while queue and np.isfinite(times).sum() < reach:
        time, node, is_source = heapq.heappop(queue)
        if times[node] == np.inf:
            times[node], sources[node] = time, is_source
            for other in graph.neighbours(node):
                if rng.random() < 0.3:
                    heapq.heappush(queue, (time + rng.lognormal(0, 0.7), other, False))
    return times, sources


def lone_cascades(count, graph, p, reach):
    rng, found = np.random.default_rng(0), []
    while len(found) < count:
        cascade = spread(graph, [rng.integers(graph.n_nodes)], p, rng, stop_at=reach)
        found += [cascade] * bool(cascade.infected.sum() >= reach)
    return found


def f_score(named, sources):
    return decision_metrics(named, sources, sources)["f_score"]


def assert_beats_earliest_and_is_calibrated(cases):
    gains, chances, sources = [], [], []
    for case in cases:
        seen, truth = case.observation, case.truth.sources
        prediction = Posterior().predict(seen)
        gains.append(f_score(prediction.sources, truth) - f_score(seen.times == 0, truth))
        chances.append(prediction.scores[seen.incomplete])
        sources.append(truth[seen.incomplete])
    error, skill = error_and_skill(bin_probabilities(*map(np.concatenate, (chances, sources))))
    assert np.mean(gains) >= 0.015
    assert error <= 0.02
    assert skill >= 0.2


def test_finds_hidden_sources():
    assert_beats_earliest_and_is_calibrated(examples(12))


@pytest.mark.parametrize(("file", "count"), [("jazz.zip", 200), ("lastfm_asia_edges.csv", 5)])
def test_finds_hidden_sources_on_real_graphs(real_data, file, count):
    assert_beats_earliest_and_is_calibrated(
        examples(count, read_graph(real_data / "graphs" / file))
    )


@pytest.mark.parametrize(("model", "p"), [("ic", 0.15), ("ic", 0.45), ("si", 0.1)])
def test_em_recovers_the_rates(model, p):
    rng = np.random.default_rng(0)
    cascade = draw_cascade(GRAPH, rng, model=model, p_low=p, p_high=p, theta=0.25)
    details = Posterior(model=model).predict(observe(GRAPH, cascade, 0.2, rng)).details
    assert details["p"] == pytest.approx(p, rel=0.2)
    assert details["expected_sources"] == pytest.approx(75, rel=0.15)
    assert details["converged"]


def test_beats_the_local_rule_on_staggered_sources_in_continuous_time():
    rng, gains = np.random.default_rng(0), []
    for seed in range(3):
        times, sources = continuous_cascade(GRAPH, 75, 600, rng)
        seen = sheet(GRAPH, times, 0.2, seed)
        rule = seen.heard.copy()
        rule[GRAPH.indices[seen.times[GRAPH.tails] < seen.times[GRAPH.indices]]] = False
        gains.append(f_score(Posterior().predict(seen).sources, sources) - f_score(rule, sources))
    assert np.mean(gains) > 0.02


def test_clock_times_on_a_path_match_the_order_that_they_allow():
    """Drawn ticks must be weighed rightly: by symmetry, the hidden middle node is the source."""
    times = np.abs(np.arange(30) - 14) * 61.0 + np.sin(np.arange(30)) * 9
    seen = sheet(PATH, times)
    seen.states[[14, 20]], seen.times[[14, 20]] = UNKNOWN, np.nan
    scores = Posterior().predict(seen).scores
    assert scores[14] > 0.4
    assert scores[13:16].sum() > 0.95
    assert scores[20] < 0.02


def test_a_lone_source_is_found_behind_gaps():
    hits = []
    for seed, cascade in enumerate(lone_cascades(10, SMALL, 0.3, 60)):
        seen = sheet(SMALL, cascade.times, 0.2, seed)
        seen.states[cascade.sources], seen.times[cascade.sources] = UNKNOWN, np.nan
        prediction = Posterior().predict(seen)
        hits.append(cascade.sources[np.argsort(-prediction.scores)[:3]].any())
        assert prediction.details["expected_sources"] < 3
    assert np.mean(hits) >= 0.7


@pytest.mark.parametrize("stepwise", [True, False])
def test_the_unit_and_offset_of_times_do_not_matter(stepwise):
    times, _ = continuous_cascade(SMALL, 2, 60, np.random.default_rng(1))
    seen = sheet(SMALL, lone_cascades(1, SMALL, 0.3, 60)[0].times if stepwise else times, 0.3)
    scores = Posterior().predict(seen).scores
    for scale, shift in [(1, -7), (3600, 1.7e9), (0.1, 45_000)]:
        moved = replace(seen, times=seen.times * scale + shift)
        np.testing.assert_allclose(Posterior().predict(moved).scores, scores, atol=0.03)


def test_a_late_hearing_that_no_edge_explains_is_not_surely_a_source():
    graph = Graph.from_edges(PATH.tails, PATH.indices, 31)
    prediction = Posterior().predict(sheet(graph, [*range(30), 25]))
    assert prediction.scores[0] > 0.99
    assert 0.01 < prediction.scores[30] < 0.7
    assert prediction.details["unexplained"] > 0.3


def test_neighbours_who_share_a_date_are_not_all_sources():
    prediction = Posterior().predict(sheet(PATH, np.arange(30) // 6))
    assert prediction.details["expected_sources"] < 2.5
    assert prediction.scores[:6].sum() > 0.9


def test_direction_decides_who_can_have_begun_it():
    chain = Graph.from_edges([2, 1], [1, 0], 3, directed=True)
    prediction = Posterior().predict(Observation(chain, np.ones(3, np.int8), np.full(3, np.nan)))
    assert prediction.scores[2] > 0.5 > prediction.scores[:2].max()
    assert any("assumed" in note for note in prediction.details["notes"])


def test_a_named_parent_rules_out_the_child_even_without_an_edge():
    parents = np.full(30, NO_PARENT, np.int32)
    parents[0] = 9
    scores = Posterior().predict(replace(sheet(PATH, np.arange(30)), parents=parents)).scores
    assert scores[0] == 0


def test_fit_learns_what_one_observation_cannot_settle():
    def fitted(**mask):
        trained, loaded = Posterior(), Posterior()
        trained.fit(examples(6, **mask), [], np.random.default_rng(0))
        loaded.load(trained.save())
        return loaded

    seen = examples(7, times=False)[-1]
    details = fitted(times=False).predict(seen.observation).details
    assert details["steps"] == seen.truth.end
    assert details["p"] == pytest.approx(0.3, abs=0.04)
    assert details["source_share"] == pytest.approx(0.05)
    assert fitted(time_noise=0.6).save()["time_noise"] == pytest.approx(0.6, rel=0.15)
    assert fitted(hide_sources=True).save()["hiding"] == pytest.approx(0.95 / 0.15, rel=0.05)
    assert fitted().save() == {"hiding": 1, "source_share": pytest.approx(0.05)}


def test_state_marginals_beat_the_base_rates_in_a_long_cascade():
    errors = np.zeros(2)
    for seed, cascade in enumerate(lone_cascades(3, GRAPH, 0.1, 120)):
        seen = replace(sheet(GRAPH, cascade.times, 0.4, seed), times=np.full(1500, np.nan))
        newly = cascade.times == cascade.end
        truth = np.column_stack([~cascade.infected, cascade.infected & ~newly, newly])
        marginals = Posterior(model="ic", p=0.1).state_marginals(seen, newly & seen.heard)
        np.testing.assert_allclose(marginals[~seen.incomplete], truth[~seen.incomplete], atol=1e-6)
        hidden = truth[seen.incomplete]
        errors += [np.sum((g - hidden) ** 2) for g in (marginals[seen.incomplete], hidden.mean(0))]
    assert errors[0] < 0.9 * errors[1]


@settings(max_examples=60)
@given(seed=st.integers(0, 2**32))
def test_any_evidence_however_contradictory_gives_probabilities(seed):
    rng = np.random.default_rng(seed)
    n, n_edges = rng.integers(1, 9), rng.integers(0, 16)
    chances = rng.choice([0, 0.5, 1], n_edges) if rng.random() < 0.3 else None
    ends = rng.integers(n, size=(2, n_edges))
    graph = Graph.from_edges(*ends, n, directed=rng.random() < 0.5, probabilities=chances)
    states = rng.choice([HEARD, HEARD, NOT_HEARD, UNKNOWN], n).astype(np.int8)
    times = rng.integers(4, size=n) if rng.random() < 0.6 else 10 ** rng.uniform(-3, 9, n)
    seen = Observation(
        graph,
        states,
        np.where((states == HEARD) & (rng.random(n) < 0.7), times, np.nan),
        parents=rng.integers(-1, n, n).astype(np.int32) if rng.random() < 0.3 else None,
        start=0.0 if rng.random() < 0.3 else None,
        end=float(times.max()) if rng.random() < 0.3 else None,
        exact_times=rng.random() < 0.7,
        recovered=(states == HEARD) & (rng.random(n) < 0.5) if rng.random() < 0.2 else None,
    )
    options = {"p": [0, 1, 0.3], "source_share": [0, 1, 0.1], "steps": [1, 3, 60]}
    options |= {"lag": [0, 1e-9, 50], "rate": [1e-3, 9], "recovery": [0, 2], "duration": [1, 1e6]}
    chosen = {name: rng.choice(values) for name, values in options.items() if rng.random() < 0.3}
    detector = Posterior(model=rng.choice(["auto", "ic", "si", "sir"]), effort=0.1, **chosen)
    prediction, marginals = detector.predict(seen), detector.state_marginals(seen)
    assert ((prediction.scores >= 0) & (prediction.scores <= 1)).all()
    assert not prediction.scores[states == NOT_HEARD].any()
    np.testing.assert_allclose(marginals.sum(axis=1), 1)
    np.testing.assert_allclose(marginals[states == NOT_HEARD, 0], 1)
    json.dumps(prediction.details, allow_nan=False)
    if seen.heard.any():
        assert detector.explain(seen).first.sum() == pytest.approx(1)
        spent = detector.draw(seen).spent
        assert ((spent >= 0) & (spent <= 1))[:, seen.heard].all()


def test_the_named_set_has_the_best_expected_f_score():
    assert best_f_set(np.array([0.1, 1, 0.6, 0.3])).tolist() == [False, True, True, False]
    assert not best_f_set(np.zeros(3)).any()


@pytest.mark.parametrize(
    ("setting", "message"),
    [({"source_share": 2}, "from 0 to 1"), ({"model": "sis"}, "'si'"), ({"step": 2}, "'steps'")],
)
def test_bad_settings_are_named(setting, message):
    heard = pd.DataFrame({"node": [0, 1]})
    with pytest.raises(GinsdError, match=message):
        ginsd.locate(GRAPH, heard, **setting)
    with pytest.raises(GinsdError, match=message):
        ginsd.contain(GRAPH, heard, settings=setting)
