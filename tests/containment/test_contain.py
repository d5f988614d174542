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


def test_settings_reach_the_posterior():
    # In whole steps, with the snapshot at step 1, only 1 is still telling.
    heard = pd.DataFrame({"node": [0, 1], "time": [0, 1]})
    options = {"k": 1, "p": 0.5, "now": 1, "settings": {"model": "ic"}}
    table = ginsd.contain(nx.Graph([(0, 1), (0, 2), (1, 3)]), heard, **options)
    assert table.attrs["at_risk"] == pytest.approx(0.5, abs=0.02)
    for settings, message in (({"p": 0.1}, "--p"), ({"rate": 1}, "rate belongs to model=sir")):
        with pytest.raises(ginsd.GinsdError, match=message):
            ginsd.contain(CLUB, heard, settings=settings)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude": ["nobody"]}, "'nobody' is not in the graph"),
        ({"model": "coicm", "p_limiting": 0.5}, "p_limiting cannot be set"),
        ({"now": 3}, "now goes with observations"),
        ({"settings": {"lag": 0}}, "go with observations"),
        ({"threads": 0}, "threads must be"),
    ],
)
def test_mistakes_name_the_cause(options, message):
    with pytest.raises(ginsd.GinsdError, match=message):
        plan(**options)
