import containment_reference as slow
import numpy as np
import pytest

from ginsd.containment.campaigns import Campaigns, Start
from ginsd.containment.contest import Contest, draw_worlds
from ginsd.containment.dominators import count_dominated
from ginsd.containment.kernels import coin
from ginsd.graph import Graph


def random_contest(rng, kind):
    graph = slow.random_graph(rng)
    p = rng.choice([0, 0.5, 0.8, 1], graph.n_arcs) if rng.integers(2) else rng.uniform(0.4, 1)
    states = rng.choice(3, graph.n_nodes, p=[0.6, 0.2, 0.2])
    spent = rng.choice([np.nan, 0, 0.3, 0.8, 1], (3, graph.n_nodes), p=[0.6, 0.1, 0.1, 0.1, 0.1])
    start = [
        Start.from_sources(graph, rng.integers(graph.n_nodes, size=2), rng.integers(3)),
        Start.from_sources(graph, [0]),
        Start.from_state(states > 0, states == 2),
        Start.from_probabilities(rng.dirichlet([3, 1, 1], graph.n_nodes)),
        Start.from_draws(spent),
        Start.from_draws(spent, rng.choice([0.4, 0.7, 1], 3)),
    ][rng.integers(6)]
    p = p if start.p is None else None
    campaigns = {
        "high": Campaigns("mcicm", p),
        "general": Campaigns("mcicm", p, rng.random(graph.n_arcs)),
        "coicm": Campaigns("coicm", p),
        "blocking": Campaigns("mcicm", p, 0),
    }[kind]
    return Contest(graph, campaigns, start, threads=1)


def saved_in(pool, seeds):
    covered = [np.bitwise_or.reduce([s.saved_by(node) for node in seeds]) for s in pool]
    return np.concatenate([s.saved + s.worth(c) for s, c in zip(pool, covered, strict=True)])


def world_of(contest, key):
    return slow.world_of(contest.graph, contest.campaigns, contest.start, key)


@pytest.mark.parametrize("kind", ["high", "general", "coicm", "blocking"])
def test_races_agree_with_the_step_by_step_rules_world_by_world(kind):
    rng, savings = np.random.default_rng(1), 0
    for _ in range(1000):
        contest, keys = random_contest(rng, kind), draw_worlds(rng, 2)
        n, delay = contest.graph.n_nodes, contest.start.delay
        sets = [rng.integers(n, size=size).tolist() for size in (1, 0, 1, 2, 3)]
        outcomes, exposed = contest.race(sets, keys), set(np.flatnonzero(contest.exposed))
        for row, key in enumerate(keys):
            world = world_of(contest, key)
            assert outcomes.saved[row].tolist() == [len(slow.saved(world, delay, s)) for s in sets]
            at_risk = slow.saved(world, delay, range(n))
            assert outcomes.at_risk[row] == len(at_risk)
            assert at_risk <= exposed
        savings += outcomes.saved.any()
    assert savings > 400


@pytest.mark.parametrize("kind", ["high", "coicm"])
def test_reverse_samples_name_exactly_who_would_save_each_node(kind):
    rng, savings = np.random.default_rng(2), 0
    for _ in range(1500):
        contest, keys = random_contest(rng, kind), draw_worlds(rng, 2)
        n, delay = contest.graph.n_nodes, contest.start.delay
        chosen, pair = rng.integers(n, size=rng.integers(2)).tolist(), rng.integers(n, size=2)
        pool = list(contest.reverse_samples(chosen, keys))
        worlds = [world_of(contest, key) for key in keys]
        for extra in [pair, *np.arange(n)[:, None]]:
            expected = [len(slow.saved(world, delay, [*chosen, *extra])) for world in worlds]
            assert saved_in(pool, extra).tolist() == expected
        savings += any(samples.unsaved.any() for samples in pool)
    assert savings > 400


def test_a_seed_as_near_as_the_rumor_saves_nobody_if_the_rumor_cuts_its_path():
    # The rumor takes 1 at step 1, and comes to 4 at step 3 by way of 2 and 3, as 1 keeps quiet.
    # Seed 5 is three steps from 4 as well, but its path runs through 1, a step too late.
    p = {(0, 1): 1, (0, 2): 1, (2, 3): 1, (3, 4): 1, (1, 4): 0, (5, 6): 0, (6, 1): 0}
    graph = Graph.from_edges(*zip(*p, strict=True), 7, directed=True, probabilities=[*p.values()])
    contest = Contest(graph, Campaigns(), Start.from_sources(graph, [0]))
    keys = draw_worlds(np.random.default_rng(0), 1)
    assert contest.race([[5], [6]], keys).saved.tolist() == [[0, 2]]
    (samples,) = contest.reverse_samples([], keys)
    assert [samples.worth(samples.saved_by(node))[0] for node in (5, 6)] == [0, 2]


@pytest.mark.parametrize("words", [1, 2])
def test_many_targets_are_sampled_without_bias_and_many_seed_sets_keep_their_columns(words):
    rng = np.random.default_rng(3)
    graph = Graph.from_edges(*rng.integers(400, size=(2, 1000)), 400)
    contest = Contest(graph, Campaigns("coicm", 0.5), Start.from_sources(graph, [0, 1, 2], 1))
    keys, nodes = draw_worlds(rng, 8000), range(3, 73)
    exact = contest.race([[node] for node in nodes], keys)
    assert np.median(exact.at_risk) > 200
    pool = list(contest.reverse_samples([], keys, words))
    sampled = [saved_in(pool, [node]) for node in nodes]
    errors = np.transpose(sampled) - exact.saved
    assert (np.abs(errors.mean(axis=0)) <= 4 * errors.std(axis=0) / np.sqrt(len(keys))).all()


@pytest.mark.parametrize("model", ["mcicm", "coicm"])
def test_with_words_enough_for_every_target_reverse_samples_are_exact(model):
    rng = np.random.default_rng(5)
    graph = Graph.from_edges(*rng.integers(400, size=(2, 1200)), 400, directed=True)
    contest = Contest(graph, Campaigns(model, 0.6), Start.from_sources(graph, [0, 1, 2], 1))
    keys, nodes = draw_worlds(rng, 20), range(3, 400)
    exact = contest.race([[node] for node in nodes], keys)
    assert np.median(exact.at_risk) > 3 * 64
    pool = list(contest.reverse_samples([], keys, words=8))
    assert np.array_equal([saved_in(pool, [node]) for node in nodes], exact.saved.T)


def test_dominators_count_exactly_whom_one_more_blocker_saves():
    rng, several = np.random.default_rng(6), 0
    for _ in range(1000):
        contest, keys = random_contest(rng, "blocking"), draw_worlds(rng, 1)
        n, delay, world = contest.graph.n_nodes, contest.start.delay, world_of(contest, keys[0])
        chosen = rng.integers(n, size=rng.integers(3)).tolist()
        (graphs,) = contest.live_graphs(keys)
        counts = np.zeros(len(graphs.nodes), np.int32)
        count_dominated(graphs, np.arange(1), np.isin(range(n + 1), chosen), counts)
        already = len(slow.saved(world, delay, chosen))
        gains = [len(slow.saved(world, delay, [*chosen, node])) - already for node in range(n)]
        assert np.bincount(graphs.nodes, counts)[:n].tolist() == gains
        several += max(gains) > 1
    assert several > 100


def test_an_arc_that_has_not_fired_yet_does_so_as_often_as_in_a_timed_rumor():
    # 0 heard a time 1 ago, and tells each of 1 to 50 with chance 0.6, after an exponential delay.
    rng = np.random.default_rng(7)
    arrivals = np.where(rng.random(10**6) < 0.6, rng.exponential(size=10**6), np.inf)
    expected = np.isfinite(arrivals[arrivals > 1]).mean()
    star = Graph.from_edges([0] * 50, range(1, 51), 51)
    start = Start.from_draws([[1 - np.exp(-1)] + [np.nan] * 50], [0.6])
    outcomes = Contest(star, Campaigns(), start).race([], draw_worlds(rng, 4000))
    assert outcomes.at_risk.mean() / 50 == pytest.approx(expected, abs=0.005)


def test_a_worlds_coins_are_uniform_and_unrelated():
    keys = draw_worlds(np.random.default_rng(4), 20_000)
    coins = np.array(
        [[coin(key, *arc) for arc in ((0, 1), (1, 0), (0, 2), (1, 1))] for key in keys]
    )
    assert (coins < 0.1).mean(axis=0) == pytest.approx(0.1, abs=0.01)
    assert np.corrcoef(coins.T) == pytest.approx(np.eye(4), abs=0.03)
