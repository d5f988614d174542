"""Both engines against the sum over every possible history."""

from dataclasses import replace
from itertools import product
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ginsd.detection.posterior.detector import Posterior
from ginsd.diffusion.masks import observe
from ginsd.diffusion.spread import spread
from ginsd.graph import Graph
from ginsd.observation import NO_PARENT, UNKNOWN, Cascade

P, STEPS, NOISE = 0.4, 2, 0.8
NEVER = STEPS + 1
KINDS = ["times", "no times", "some times", "noisy", "parents", "parents alone", "newly"]


def history_chance(chances, times, model, share, parents):
    """The chance of one history, and of its named parents, straight from the definition."""
    total = 1.0
    for node, time in enumerate(times):
        total *= share if time == 0 else 1 - share
        if time == 0 and parents[node] != NO_PARENT:
            return 0.0
        for step in range(1, min(time, STEPS) + 1):
            tries = {
                teller: chances[teller, node]
                for teller, heard in enumerate(times)
                if chances[teller, node] and (heard == step - 1 or (model == "si" and heard < step))
            }
            if step < time:
                total *= np.prod([1 - chance for chance in tries.values()])
                continue
            told = 0.0
            for fired in product([False, True], repeat=len(tries)):
                tellers = [teller for teller, hit in zip(tries, fired, strict=True) if hit]
                weight = np.prod([c if t in tellers else 1 - c for t, c in tries.items()])
                if tellers and parents[node] == NO_PARENT:
                    told += weight
                elif parents[node] in tellers:
                    told += weight / len(tellers)
            total *= told
    return total


def sighting_chance(observation, node, time, newly):
    if observation.incomplete[node]:
        return 1.0
    if observation.heard[node] != (time < NEVER):
        return 0.0
    if newly is not None and time < NEVER:
        return float(newly[node] == (time == STEPS))
    seen = observation.times[node]
    if np.isnan(seen) or observation.exact_times:
        return float(np.isnan(seen) or seen == time)
    error = NormalDist(time, NOISE).cdf
    return (1 if seen == STEPS else error(seen + 0.5)) - (0 if seen == 0 else error(seen - 0.5))


def enumerate_times(observation, model, share, newly=None, begun=False):
    """Each node's chance of each time; if `begun`, given that there is a source."""
    graph, n = observation.graph, observation.graph.n_nodes
    chances = np.zeros((n, n))
    chances[graph.tails, graph.indices] = P if graph.probabilities is None else graph.probabilities
    parents = np.full(n, NO_PARENT) if observation.parents is None else observation.parents
    seen = np.array(
        [[sighting_chance(observation, i, t, newly) for t in range(NEVER + 1)] for i in range(n)]
    )
    marginals = np.zeros_like(seen)
    for times in product(*map(np.flatnonzero, seen)):
        weight = seen[range(n), times].prod() * history_chance(
            chances, times, model, share, parents
        )
        marginals[range(n), times] += weight * (0 in times or not begun)
    return marginals / marginals.sum(axis=1, keepdims=True)


def sighted(graph, model, kind, rng):
    """A cascade cut off after STEPS, with two nodes hidden, and the mask of the newly heard."""
    n = graph.n_nodes
    sources = rng.choice(n, rng.integers(1, 3), replace=False)
    whole = spread(graph, sources, P if graph.probabilities is None else None, rng, model=model)
    late = whole.times > STEPS
    cascade = Cascade(
        np.where(late, np.inf, whole.times), np.where(late, NO_PARENT, whole.parents), STEPS
    )
    observation = observe(
        graph,
        cascade,
        2 / n,
        rng,
        times=kind not in ("no times", "parents alone", "newly"),
        time_noise=NOISE * (kind == "noisy"),
        parents=kind.startswith("parents"),
    )
    if kind == "some times":
        observation.times[rng.random(n) < 0.5] = np.nan
    return observation, cascade.times == STEPS if kind == "newly" else None


def assert_matches(observation, newly, model, share, atol, begun=False, **settings):
    exact = enumerate_times(observation, model, share, newly, begun)
    detector = Posterior(
        model=model, p=P, source_share=share, steps=STEPS, time_noise=NOISE, **settings
    )
    states = np.column_stack([exact[:, NEVER], exact[:, :STEPS].sum(axis=1), exact[:, STEPS]])
    np.testing.assert_allclose(detector.state_marginals(observation, newly), states, atol=atol)
    prediction = detector.predict(observation)
    if newly is None:
        np.testing.assert_allclose(prediction.scores, exact[:, 0], atol=atol)
    return prediction


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("model", ["ic", "si"])
@settings(max_examples=8)
@given(seed=st.integers(0, 2**32), directed=st.booleans(), weighted=st.booleans())
def test_marginals_are_exact_on_trees(model, kind, seed, directed, weighted):
    rng, n = np.random.default_rng(seed), 5
    edges = np.array([(rng.integers(child), child) for child in range(1, n)])
    if directed:  # each edge runs one way, the other way or both
        edges = np.vstack([edges, edges[:, ::-1]])[rng.random(2 * (n - 1)) < 0.75]
    chances = rng.uniform(0.1, 0.9, len(edges)) if weighted else None
    graph = Graph.from_edges(*edges.T, n, directed=directed, probabilities=chances)
    observation, newly = sighted(graph, model, kind, rng)
    prediction = assert_matches(observation, newly, model, 0.2, atol=1e-5, tolerance=1e-7)
    assert prediction.details["method"] == "belief propagation"
    assert prediction.details["converged"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("model", "weighted"), [("ic", False), ("si", False), ("si", True)])
def test_sampling_matches_on_a_graph_with_loops(model, weighted, kind):
    rng = np.random.default_rng(KINDS.index(kind))
    tails, heads = [0, 0, 0, 1, 1, 2, 3, 4], [1, 2, 3, 2, 3, 3, 4, 0]
    chances = rng.uniform(0.2, 0.6, len(tails)) if weighted else None
    graph = Graph.from_edges(tails, heads, 5, probabilities=chances)
    observation, newly = sighted(graph, model, kind, rng)
    triangle = np.arange(5) < 3
    observation = replace(
        observation,
        states=np.where(triangle, UNKNOWN, observation.states).astype(np.int8),
        times=np.where(triangle, np.nan, observation.times),
    )
    if observation.parents is not None:
        observation.parents[triangle] = NO_PARENT
    prediction = assert_matches(observation, newly, model, 0.2, atol=0.04, begun=True, tolerance=0)
    assert prediction.details["method"] == "sampling"
    assert prediction.details["converged"]
