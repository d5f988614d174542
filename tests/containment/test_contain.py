"""`ginsd.contain`: its options, and what it says that it assumes."""

import logging

import networkx as nx
import pandas as pd
import pytest

import ginsd

CLUB = nx.karate_club_graph()


def plan(**options):
    return ginsd.contain(CLUB, source=0, delay=1, p=0.3, k=2, **options)


@pytest.mark.parametrize(
    ("implied", "spelt_out", "assumption"),
    [
        ({}, {"model": "coicm"}, "as readily as the rumor"),
        ({"p_limiting": 1}, {"model": "mcicm"}, "with a chance of 1"),
        ({"p_limiting": 0}, {"model": "mcicm", "p_limiting": 0}, "only block the rumor"),
    ],
)
def test_the_model_follows_from_p_limiting_and_is_stated(implied, spelt_out, assumption, caplog):
    with caplog.at_level(logging.INFO, "ginsd"):
        table = plan(**implied)
    assert assumption in caplog.text
    pd.testing.assert_frame_equal(table, plan(**spelt_out))


def test_the_more_readily_the_truth_spreads_the_more_it_saves():
    blocking, default, certain = (plan(p_limiting=chance) for chance in (0, None, 1))
    assert blocking["saved_high"][1] < default["saved_low"][1]
    assert default["saved_high"][1] < certain["saved_low"][1]


def test_excluded_nodes_are_not_chosen():
    best = plan()["node"].tolist()
    assert plan(exclude=best[0])["node"][0] != best[0]
    assert not plan(exclude=best)["node"].isin(best).any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude": ["nobody"]}, "'nobody' is not in the graph"),
        ({"model": "coicm", "p_limiting": 0.5}, "p_limiting cannot be set"),
        ({"now": 3}, "now goes with observations"),
        ({"threads": 0}, "threads must be"),
    ],
)
def test_mistakes_name_the_cause(options, message):
    with pytest.raises(ginsd.GinsdError, match=message):
        plan(**options)
