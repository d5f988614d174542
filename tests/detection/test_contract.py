"""What every detector promises."""

import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
from small_cases import clustered_graph, examples_on

from ginsd.detection.model import fit_model, load_model
from ginsd.detection.networks.batches import endless_batches
from ginsd.detection.networks.training import validation_loss
from ginsd.detection.networks.views import whole_view
from ginsd.detection.registry import METHODS, find_method
from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.observation import Cascade, Example, Observation
from ginsd.ranking import average_precision

every_method = pytest.mark.parametrize("name", METHODS)
every_network = pytest.mark.parametrize("name", [n for n in METHODS if find_method(n).is_network])


def fit(name, examples, steps, seed=0, **changes):
    method = find_method(name)
    changes |= {"steps": steps, "batch_nodes": 600} if method.is_network else {}
    split = max(1, len(examples) * 3 // 4)
    parts = examples[:split], examples[split:] or examples
    parameters = method.defaults | changes
    return fit_model(name, method.import_path, parameters, *parts, np.random.default_rng(seed))


@cache
def examples():
    return examples_on(clustered_graph(), 100)


@cache
def trained(name):
    return fit(name, examples()[:70], steps=100)


def unseen():
    return [example.observation for example in examples()[70:]]


def scores_of(model, observations):
    return np.stack([p.scores for p in model.detector.predict_many(observations)])


def mean_precision(scores):
    return np.mean(list(map(average_precision, scores, (e.truth.sources for e in examples()[70:]))))


@every_method
def test_it_beats_chance_and_falls_to_chance_on_blank_input(name):
    blank = replace(unseen()[0], states=np.zeros(120, np.int8), times=np.full(120, np.nan))
    # A random order has an expected average precision of 0.086 here; a constant score, of 0.05.
    assert mean_precision(scores_of(trained(name), [blank]).repeat(30, 0)) < 0.15
    informed = mean_precision(scores_of(trained(name), unseen()))
    assert informed == pytest.approx(0.05) if name == "no-sources" else informed > 0.11


@every_method
def test_together_or_one_by_one_the_scores_are_the_same(name):
    model = trained(name)
    single = [model.detector.predict(seen) for seen in unseen()[:5]]
    together = scores_of(model, unseen()[:5])
    np.testing.assert_allclose([p.scores for p in single], together, atol=1e-4)
    for prediction, seen in zip(single, unseen(), strict=False):
        assert prediction.sources.dtype == bool
        assert not prediction.sources[~seen.candidates].any()


@every_method
def test_a_saved_model_predicts_the_same(name, tmp_path):
    trained(name).save(tmp_path / "model")
    opened = load_model(tmp_path / "model")
    assert opened.threshold == trained(name).threshold
    assert np.array_equal(scores_of(opened, unseen()[:3]), scores_of(trained(name), unseen()[:3]))


@every_method
def test_it_repeats_itself_and_leaves_global_random_state_alone(name):
    def global_state():
        numpy_state = np.random.get_state()  # noqa: NPY002
        return (
            random.getstate(),
            numpy_state[1].tolist(),
            numpy_state[2],
            torch.get_rng_state().tolist(),
        )

    before = global_state()
    first, second = (scores_of(fit(name, examples()[:4], steps=3), unseen()[:1]) for _ in range(2))
    assert np.array_equal(first, second)
    assert global_state() == before


@every_method
def test_an_arc_and_an_isolated_node_give_three_finite_scores(name):
    graph = Graph.from_edges([0], [1], 3, directed=True)
    seen = Observation(
        graph, np.array([1, 1, -1], np.int8), np.array([0, 1, np.nan]), start=0, end=1
    )
    truth = Cascade(np.array([0, 1, np.inf], np.float32), np.array([-1, 0, -1], np.int32), 1)
    scores = scores_of(fit(name, [Example(seen, truth)], steps=3), [seen])
    assert scores.shape == (1, 3) and np.isfinite(scores).all()


@pytest.mark.parametrize("name", [name for name in METHODS if find_method(name).times == "ignores"])
def test_a_method_listed_as_ignoring_times_does(name):
    timeless = [
        replace(seen, times=np.full(120, np.nan), start=None, end=None) for seen in unseen()
    ]
    assert np.array_equal(scores_of(trained(name), timeless), scores_of(trained(name), unseen()))


@pytest.mark.parametrize("name", [n for n in METHODS if not find_method(n).declaration.parents])
def test_a_method_listed_as_ignoring_parents_does(name):
    told = [replace(e.observation, parents=e.truth.parents) for e in examples()[70:]]
    assert np.array_equal(scores_of(trained(name), told), scores_of(trained(name), unseen()))


@cache
def lessons(n_nodes):
    """Examples to learn from, and to be tested on."""
    every = examples() if n_nodes == 120 else examples_on(clustered_graph(n_nodes), 40)
    return every[: len(every) * 7 // 10], every[len(every) * 7 // 10 :]


def loss_on(model, test):
    view, rng = whole_view(test[0].observation.graph, len(test)), np.random.default_rng(0)
    batch = next(endless_batches(test, model.detector.inputs, [view], rng))
    return validation_loss(model.detector.fitted, [batch])


@cache
def luckiest_start(name, n_nodes):
    training, test = lessons(n_nodes)
    starts = (fit(name, training[:4], 1, seed, learning_rate=0) for seed in range(1, 5))
    return min(loss_on(model, test) for model in starts)


def has_learned(model, n_nodes=120):
    """By its loss, since the ranking of an untrained network often beats chance."""
    return loss_on(model, lessons(n_nodes)[1]) < 0.95 * luckiest_start(model.method, n_nodes)


@every_network
def test_a_network_learns(name):
    assert has_learned(trained(name))


@every_network
def test_a_network_learns_from_sampled_subgraphs(name):
    assert has_learned(fit(name, lessons(1000)[0], steps=100, step_size=10_000), 1000)


@every_network
def test_at_a_learning_rate_of_zero_it_does_not(name):
    assert not has_learned(fit(name, examples()[:70], steps=100, learning_rate=0))


def test_gin_sd_finds_the_visible_sources():
    assert mean_precision(scores_of(trained("gin-sd"), unseen())) > 0.8


def test_a_model_file_cannot_choose_what_is_imported(tmp_path):
    replace(trained("lpsi"), import_path="antigravity:Fly").save(tmp_path / "model")
    with pytest.raises(GinsdError, match="not part of ginsd"):
        load_model(tmp_path / "model")
