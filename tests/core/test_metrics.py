from itertools import permutations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ginsd import ranking
from ginsd.detection.threshold import best_threshold
from ginsd.graph import Graph
from ginsd.metrics import decision_metrics
from ginsd.pipeline.intervals import Estimate, estimate, pool
from ginsd.studies.detection.evaluate import hops_to_sources

NODES = np.arange(9)
SCORES = arrays(np.float32, (3, 8), elements=st.integers(0, 4))
MASKS = arrays(bool, (3, 8))


def test_a_worked_example():
    metrics = decision_metrics(NODES < 4, NODES == 0, NODES == 0)
    expected = {"accuracy": 2 / 3, "precision": 1 / 4, "recall": 1, "f_score": 0.4}
    assert metrics == pytest.approx(expected | {"hidden_recall": 1})


def test_naming_nobody_scores_zero():
    metrics = decision_metrics(NODES < 0, NODES == 0, NODES == 0)
    assert metrics["precision"] == metrics["f_score"] == metrics["hidden_recall"] == 0


@given(SCORES, MASKS)
def test_average_precision_with_ties(scores, sources):
    scores, sources = scores[0], sources[0]
    precisions = [sources[scores >= score].mean() for score in scores[sources]]
    assert ranking.average_precision(scores, sources) == pytest.approx(np.mean(precisions or [0]))


FEW_SCORES = arrays(np.float32, 5, elements=st.integers(0, 2))
SOME_SOURCES = arrays(bool, 5).filter(lambda mask: 0 < mask.sum() < 5)


@given(FEW_SCORES, SOME_SOURCES)
def test_ranking_metrics_are_means_over_all_ways_to_break_ties(scores, sources):
    orders = np.array([np.lexsort((keys, -scores)) for keys in permutations(range(5))])
    ranks = sources[orders].argmax(axis=1) + 1
    hops, k = np.where(sources, 0, [1, 2, 3, 1, 5]), sources.sum()
    places = orders.argsort(axis=1)
    ahead = places[:, sources, None] < places[:, None, ~sources]
    assert ranking.top_k(scores, sources, 2) == pytest.approx(np.mean(ranks <= 2))
    assert ranking.reciprocal_rank(scores, sources) == pytest.approx(np.mean(1 / ranks))
    assert ranking.error_distance(scores, hops) == pytest.approx(hops[orders[:, :k]].mean())
    assert ranking.area_under_roc(scores, sources) == pytest.approx(ahead.mean())


@given(FEW_SCORES, SOME_SOURCES)
def test_ties_drawn_with_replacement(scores, sources):
    cut = np.sort(scores)[-3]
    above, tied = np.flatnonzero(scores > cut), np.flatnonzero(scores == cut)
    left = 3 - len(above)
    draws = [tied] if len(tied) == left else product(tied, repeat=left)
    expected = np.mean([sources[[*above, *drawn]].any() for drawn in draws])
    assert ranking.top_k_with_replacement(scores, sources, 3) == pytest.approx(expected)


def test_a_node_that_no_source_reaches_is_one_hop_beyond_the_furthest():
    graph = Graph.from_networkx(nx.Graph([(0, 1), (1, 2), (3, 4)]))
    assert hops_to_sources(graph, np.arange(5) == 0).tolist() == [0, 1, 2, 3, 3]


@given(SCORES, MASKS)
def test_no_cut_beats_the_best_threshold(scores, sources):
    def f_score(cut):
        return decision_metrics(scores > cut, sources, sources)["f_score"].mean()

    best = max(map(f_score, np.unique(scores)))
    assert f_score(best_threshold(scores, sources)) == pytest.approx(best)


@pytest.mark.parametrize(("repeats", "snapshots"), [(1, 3), (1, 20), (3, 20)])
def test_intervals_cover_the_mean(repeats, snapshots):
    rng, covered = np.random.default_rng(0), []
    for _ in range(500):
        luck = rng.normal(size=(repeats, 1)) if repeats > 1 else 0
        _, low, high = estimate(rng.normal(size=(1, snapshots)) + luck)
        covered.append(low <= 0 <= high)
    assert 0.92 <= np.mean(covered) <= 0.985


def test_pooling_four_estimates_halves_the_margin():
    assert pool([Estimate(mean, mean - 2, mean + 4) for mean in (0, 1, 2, 5)]) == (2, 1, 4)
