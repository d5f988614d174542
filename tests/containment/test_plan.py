import subprocess
import sys
from dataclasses import asdict

import containment_reference as slow
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from ginsd.containment import certificate, heuristics
from ginsd.containment.blocking import greedy_on_live_graphs
from ginsd.containment.certificate import GREEDY_RATIO, certify, mean_bound
from ginsd.containment.contest import Contest, draw_worlds
from ginsd.containment.monte_carlo import monte_carlo_greedy
from ginsd.containment.plan import Campaigns, Start, plan_containment, select_seeds
from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.io.graphs import read_graph

PATH = Graph.from_networkx(nx.path_graph(7))
FROM_MIDDLE = Start.from_sources(PATH, [2])


def rng(seed=0):
    return np.random.default_rng(seed)


@pytest.mark.parametrize("model", ["mcicm", "coicm"])
def test_plans_meet_their_certificate_and_their_interval_by_enumeration(model):
    source, checked, covered = rng(5), 0, 0
    while checked < 20:
        graph, delay = slow.random_graph(source, 7), int(source.integers(2))
        if not 5 <= graph.n_edges <= 7:
            continue
        exact = slow.exact_savings(graph, model, 0.6, 0, delay, 2)
        best = max(exact.values())
        start = Start.from_sources(graph, [0], delay)
        plan = plan_containment(graph, Campaigns(model, 0.6), start, 2, source, epsilon=0.02)
        if best == 0:
            assert len(plan.seeds) == 0
            continue
        value = exact[frozenset(plan.seeds.tolist())]
        assert GREEDY_RATIO - 0.02 <= plan.certified_ratio <= value / best
        assert plan.saved[-1] == pytest.approx(value, abs=0.05)
        checked += 1
        covered += plan.saved_low[-1] <= value <= plan.saved_high[-1]
    assert covered >= 17


def test_poor_seeds_get_no_good_certificate(monkeypatch):
    monkeypatch.setattr(certificate, "MAX_WORLDS", 4096)
    contest = Contest(PATH, Campaigns(p=1), FROM_MIDDLE)
    proof = certify(contest, [0], 1, rng(), target=0.5, failure=0.01)
    assert proof.estimate == 2 / 4
    assert 0.4 < proof.ratio < 0.5


@given(st.floats(0.001, 0.999), st.integers(1, 60))
def test_mean_bounds_fail_no_more_often_than_promised(truth, n):
    counts = np.arange(n + 1)
    for towards, wrong in ((0.0, np.greater), (1.0, np.less)):
        bounds = [mean_bound(count / n, np.log(20) / n, towards) for count in counts]
        assert binom.pmf(counts, n, truth)[wrong(bounds, truth)].sum() <= 1 / 20


@pytest.mark.parametrize(
    "campaigns", [Campaigns(p=1), Campaigns("coicm", 1), Campaigns(p=1, p_limiting=0)]
)
def test_it_stops_and_says_so_when_more_seeds_would_save_nobody(campaigns):
    plan = plan_containment(PATH, campaigns, FROM_MIDDLE, 5, rng())
    assert plan.saved.tolist() == plan.saved_low.tolist() == [4, 6]
    assert plan.at_risk == 6
    assert "more seeds would save nobody" in plan.notes[0]
    assert (plan.certified_ratio is None) == (not campaigns.submodular)


@pytest.mark.parametrize("p_limiting", [1, 0.5])
@pytest.mark.parametrize(
    ("p", "start"),
    [
        (0, FROM_MIDDLE),
        (1, Start.from_sources(PATH, [2], 10**30)),
        (1, Start.from_draws([[1, 1, 1] + [np.nan] * 4] * 2)),
        (1, Start.from_state(np.arange(7) < 3, np.zeros(7))),
    ],
)
def test_a_rumor_that_is_over_needs_no_seed(p, start, p_limiting):
    plan = plan_containment(PATH, Campaigns(p=p, p_limiting=p_limiting), start, 3, rng())
    assert len(plan.seeds) == len(plan.saved) == plan.at_risk == 0
    assert "no seed would save anybody" in plan.notes[0]


@given(st.integers(0, 10**6), st.sampled_from([1, 0.5, 0]))
def test_no_seed_is_a_duplicate_or_excluded_or_known_to_be_taken(seed, p_limiting):
    source = rng(seed)
    graph = slow.random_graph(source, 12)
    states = source.choice(3, graph.n_nodes, p=[0.6, 0.1, 0.3])
    start = Start.from_state(states > 0, states == 2)
    excluded = np.flatnonzero(source.random(graph.n_nodes) < 0.3)
    contest = Contest(graph, Campaigns(p=0.6, p_limiting=p_limiting), start, exclude=excluded)
    for seeds in (
        select_seeds(contest, 20, source, effort=0.01),
        heuristics.highest_degree(contest, 20, source),
        heuristics.early_infectees(contest, 20, source),
        heuristics.largest_infectees(contest, 20, source),
        heuristics.random_seeds(contest, 20, source),
    ):
        assert len(set(seeds)) == len(seeds)
        assert not states[seeds].any()
        assert not np.isin(seeds, excluded).any()


@pytest.mark.parametrize("p_limiting", [1, 0.5, 0])
def test_with_the_best_seeds_excluded_the_next_best_is_chosen(p_limiting):
    # 5 saves itself and 6. If the truth crosses the edge it saves 4 too, excluded though that is.
    campaigns = Campaigns(p=1, p_limiting=p_limiting)
    plan = plan_containment(PATH, campaigns, FROM_MIDDLE, 1, rng(), exclude=[3, 4])
    assert plan.seeds[0] not in (3, 4)
    assert plan.saved[0] == pytest.approx(2 + p_limiting, abs=0.02)


def test_the_certificate_compares_with_the_best_of_those_not_excluded():
    contest = Contest(PATH, Campaigns(p=1), FROM_MIDDLE, exclude=[3, 4, 5, 6])
    assert certify(contest, [0], 1, rng(), target=0.5, failure=0.01).estimate == 1


def test_a_plan_with_everybody_excluded_still_gives_the_number_at_risk():
    plan = plan_containment(PATH, Campaigns(p=1), FROM_MIDDLE, 1, rng(), exclude=range(7))
    assert (len(plan.seeds), plan.at_risk) == (0, 6)
    assert plan.notes == ("No node that is not excluded would save anybody in the simulations.",)


def test_planning_over_uncertain_states_weighs_each_by_its_chance():
    # Node 0 is probably telling a path of 2; node 3 is perhaps telling a path of 10.
    graph = Graph.from_networkx(nx.disjoint_union(nx.path_graph(3), nx.path_graph(11)))
    table = np.tile([1.0, 0, 0], (14, 1))
    table[0], table[3] = [0, 0.1, 0.9], [0, 0.7, 0.3]
    plan = plan_containment(graph, Campaigns(p=1), Start.from_probabilities(table), 2, rng())
    assert plan.seeds[0] in (4, 5)
    assert plan.saved == pytest.approx([3, 4.8], abs=0.1)


def test_each_heuristic_follows_its_own_rule():
    # From 0: a sure dead end (1), a likely chain (2 to 6), and a hub that never hears (7).
    p = {(0, 1): 1, (0, 2): 0.7, (2, 3): 1, (3, 4): 1, (4, 5): 1, (5, 6): 1}
    p |= {(7, node): 1 for node in range(1, 7)}
    graph = Graph.from_edges(*zip(*p, strict=True), 8, directed=True, probabilities=[*p.values()])
    contest = Contest(graph, Campaigns(), Start.from_sources(graph, [0]))
    assert heuristics.highest_degree(contest, 1, rng()) == [7]
    assert heuristics.early_infectees(contest, 2, rng()) == [1, 2]
    assert heuristics.largest_infectees(contest, 3, rng()) == [2, 3, 4]


@pytest.fixture(scope="module")
def social():
    return Graph.from_networkx(nx.powerlaw_cluster_graph(300, 3, 0.3, seed=1))


def test_lazy_evaluation_picks_as_well_as_trying_every_node_each_round(social):
    contest = Contest(social, Campaigns("coicm", 0.3), Start.from_sources(social, [50, 90], 1))
    worlds = draw_worlds(rng(), 40)
    seeds = monte_carlo_greedy(contest, 4, worlds)
    assert len(seeds) == 4
    for size, seed in enumerate(seeds):
        totals = contest.race([[*seeds[:size], node] for node in range(300)], worlds).saved.sum(0)
        assert totals[seed] == totals.max()


MODELS = [("mcicm", 1), ("coicm", 1), ("mcicm", 0.1), ("mcicm", 0)]


@pytest.mark.parametrize(("model", "p_limiting"), MODELS)
def test_the_default_selector_matches_monte_carlo_greedy(social, model, p_limiting):
    start = Start.from_sources(social, [50, 90], 1)
    contest = Contest(social, Campaigns(model, 0.25, p_limiting), start)
    ours = select_seeds(contest, 4, rng(), effort=0.3)
    theirs = monte_carlo_greedy(contest, 4, draw_worlds(rng(1), 1000))
    saved = contest.race([ours, theirs], draw_worlds(rng(2), 10_000)).saved.mean(axis=0)
    assert saved[0] >= 0.98 * saved[1] > 0


@pytest.mark.parametrize(("model", "p_limiting"), MODELS)
def test_the_plan_is_the_same_on_any_number_of_threads(social, model, p_limiting):
    spent = rng().choice([np.nan, 0.2, 1], (6, 300), p=[0.9, 0.05, 0.05])
    start = Start.from_draws(spent, np.linspace(0.1, 0.3, 6))
    arguments = (social, Campaigns(model, None, p_limiting), start, 3)
    plans = [asdict(plan_containment(*arguments, rng(), threads=count)) for count in (1, 2, 5)]
    assert len(plans[0]["seeds"]) == 3
    np.testing.assert_equal(plans[1:], plans[:1] * 2)


def test_blocking_picks_as_well_as_trying_every_node_each_round(social):
    contest = Contest(social, Campaigns(p=0.3, p_limiting=0), Start.from_sources(social, [50], 1))
    worlds = draw_worlds(rng(), 40)
    seeds = greedy_on_live_graphs(contest, 6, list(contest.live_graphs(worlds)))
    assert len(seeds) == 6
    for size, seed in enumerate(seeds):
        totals = contest.race([[*seeds[:size], node] for node in range(300)], worlds).saved.sum(0)
        assert totals[seed] == totals.max()


def test_a_certificate_cut_short_is_reported(social, monkeypatch):
    arguments = (social, Campaigns(p=0.05), Start.from_sources(social, [299]), 1)
    monkeypatch.setattr(certificate, "MAX_WORLDS", 2**17)
    plan = plan_containment(*arguments, rng())
    assert plan.certified_ratio < GREEDY_RATIO - 0.1
    assert "Sampling met its limit" in plan.notes[-1]
    monkeypatch.setattr(certificate, "MAX_WORLDS", 256)
    plan = plan_containment(*arguments, rng())
    assert plan.certified_ratio is None
    assert "too many samples to prove" in plan.notes[-1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Campaigns("micm"), "Did you mean 'mcicm'"),
        (lambda: Campaigns(p=10), "p must be a probability"),
        (lambda: Campaigns(p=0.1, p_limiting=float("nan")), "p_limiting must be"),
        (lambda: Campaigns("coicm", 0.1, 0.5), "p_limiting cannot be set"),
        (lambda: Contest(PATH, Campaigns(), FROM_MIDDLE), "p is needed"),
        (lambda: Contest(PATH, Campaigns(p=np.ones(6)), FROM_MIDDLE), "12 arcs"),
        (lambda: Contest(PATH, Campaigns(p=1), Start.from_state([1], [1])), "covers 1 nodes"),
        (lambda: Start.from_sources(PATH, []), "at least one source"),
        (lambda: Start.from_sources(PATH, [-1]), "from 0 to 6"),
        (lambda: Start.from_sources(PATH, [0], 1.5), "whole number of steps"),
        (lambda: Start.from_probabilities(np.ones((7, 3))), "sum to 1"),
        (lambda: Start.from_probabilities(np.ones(7)), "shape"),
        (lambda: Start.from_draws(np.zeros(7)), "shape"),
        (lambda: Start.from_draws(np.full((2, 7), 1.5)), "from 0 to 1, or NaN"),
        (lambda: Start.from_draws(np.zeros((2, 7)), [0.5]), "each of the 2 draws"),
        (lambda: Start.from_draws(np.zeros((1, 7)), [np.nan]), "p must be a probability"),
        (lambda: Contest(PATH, Campaigns(p=1), FROM_MIDDLE, exclude=[7]), "excluded nodes must"),
        (lambda: Contest(PATH, Campaigns(p=1), FROM_MIDDLE, threads=0), "threads must be"),
        (lambda: plan_containment(PATH, Campaigns(p=1), FROM_MIDDLE, 0, rng()), "k must be"),
        (lambda: plan_containment(PATH, Campaigns(p=1), FROM_MIDDLE, 10**9, rng()), "k must be"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(GinsdError, match=message):
        call()


def test_containment_imports_neither_detection_nor_torch():
    code = (
        "import sys, ginsd.containment.plan, ginsd.containment.prediction;"
        "assert not {'torch', 'ginsd.detection'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("file", "source", "expected"),
    [("facebook_combined.txt.gz", "2282", 2906), ("lastfm_asia_edges.csv", "1250", 710)],
)
def test_savings_on_real_graphs(real_data, file, source, expected):
    graph = read_graph(real_data / "graphs" / file)
    start = Start.from_sources(graph, np.flatnonzero(graph.names == source))
    plan = plan_containment(graph, Campaigns(p=0.1), start, 10, rng())
    assert plan.saved[-1] == pytest.approx(expected, abs=plan.saved_high[-1] - plan.saved_low[-1])
    assert plan.certified_ratio >= GREEDY_RATIO - 0.1
