"""Planning over joint draws of the state and the rates, and what is then said to be unknown."""

import networkx as nx
import numpy as np
import pytest

from ginsd.containment.evaluation import estimate
from ginsd.containment.plan import Campaigns, Start, plan_containment
from ginsd.graph import Graph

NOT = np.nan


def plan_for(network, start, k=1, **options):
    graph, rng = Graph.from_networkx(network), np.random.default_rng(0)
    return plan_containment(graph, Campaigns("coicm"), start, k, rng, **options)


def test_a_world_takes_its_draw_whole():
    # One of two paths is being told, never both and never neither: 3 more hear in every world.
    paths = nx.disjoint_union(nx.path_graph(4), nx.path_graph(4))
    left, right = [0] + [NOT] * 7, [NOT] * 4 + [0] + [NOT] * 3
    plan = plan_for(paths, Start.from_draws([left, left, right, right] * 25, np.ones(100)), k=2)
    assert plan.at_risk_low == plan.at_risk == plan.at_risk_high == 3
    assert plan.saved.tolist() == [1.5, 3]
    # The first seed saves all or nobody, as the state may be; the two save all in any case.
    assert plan.saved_low.tolist() == [0, 3]
    assert plan.saved_high.tolist() == [3, 3]


def test_the_truth_spreads_with_the_p_of_its_draw():
    # 0 tells 1, who tells 2. Seed 3, beside 1, saves them if its own arc works: p² (1 + p).
    fork = nx.DiGraph([(0, 1), (1, 2), (3, 1)])
    p = np.repeat([0.4, 0.9], 50)
    plan = plan_for(fork, Start.from_draws([[0, NOT, NOT, NOT]] * 100, p), exclude=[1, 2])
    savings = p**2 * (1 + p)
    assert plan.seeds.tolist() == [3]
    assert plan.saved[0] == pytest.approx(savings.mean(), abs=0.03)
    assert plan.saved_low[0] == pytest.approx(savings.min(), abs=0.1)
    assert plan.saved_high[0] == pytest.approx(savings.max(), abs=0.15)


def test_seeds_are_measured_on_draws_that_did_not_choose_them():
    # Each draw has the rumor in a pair of its own, so what helps in one is useless in the others.
    pairs = nx.Graph((2 * i, 2 * i + 1) for i in range(10))
    spent = np.where(np.arange(20) == 2 * np.arange(10)[:, None], 0, NOT)
    plan = plan_for(pairs, Start.from_draws(spent, np.ones(10)), k=3)
    assert plan.at_risk == 1
    assert not plan.saved.any()


def test_the_range_of_the_further_reach_is_that_of_one_rumor():
    plan = plan_for(nx.star_graph(100), Start.from_draws([[0] + [NOT] * 100], [0.5]))
    assert (plan.at_risk_low, plan.at_risk_high) == (42, 58)  # the binomial law's


@pytest.mark.parametrize("simulations", [2, 7, 100])
def test_fewer_simulations_than_draws_still_give_an_interval(simulations):
    start = Start.from_draws([[0, NOT, NOT]] * 40, np.ones(40))
    plan = plan_for(nx.path_graph(3), start, simulations=simulations)
    assert plan.simulations <= simulations
    assert plan.saved_low.tolist() == plan.saved_high.tolist() == [2]


@pytest.mark.parametrize(("draws", "worlds"), [(1, 200), (12, 8), (100, 4), (100, 100)])
@pytest.mark.parametrize("spread", [0, 0.3, 3])
def test_the_interval_holds_the_true_states_expectation(draws, worlds, spread):
    rng, spread, trials = np.random.default_rng(0), spread * (draws > 1), 500
    truth = rng.normal(0, spread, trials)
    values = rng.normal(rng.normal(0, spread, (draws, 1, trials)), 1, (draws, worlds, trials))
    _, low, high = estimate(values)
    assert np.mean((low <= truth) & (truth <= high)) >= 0.9
    if draws == 100:  # enough to tell the spread from the noise, and to leave out half of that
        assert np.mean(high - low) < 4.2 * np.sqrt(spread**2 + 0.5 / worlds)
