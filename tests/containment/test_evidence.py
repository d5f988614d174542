"""`ginsd.contain` on evidence as users have it: reordered, rounded, mistyped, or mostly missing."""

import logging
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ginsd

EXAMPLES, CASES = Path(__file__).parents[2] / "examples", Path(__file__).parent / "cases"
EDGES, HEARD = (pd.read_csv(EXAMPLES / name) for name in ("edges.csv", "heard.csv"))
LAST_DAY = HEARD["time"].dropna().max()
A_LAST_ROW = HEARD.index[HEARD["time"] == LAST_DAY][0]


def tutorial_plan(edges=EDGES, heard=HEARD):
    return ginsd.contain(nx.from_pandas_edgelist(edges, *edges.columns), heard, k=5)


def with_date(date):
    return HEARD.assign(time=HEARD["time"].mask(HEARD.index == A_LAST_ROW, date))


def holds(plan, further):
    return plan.attrs["at_risk_low"] <= further <= plan.attrs["at_risk_high"]


def width(plan):
    return plan.attrs["at_risk_high"] - plan.attrs["at_risk_low"]


@pytest.fixture(scope="module")
def as_given():
    return tutorial_plan()


def test_the_tutorials_range_holds_the_number_truly_at_risk(as_given):
    assert holds(as_given, 61)
    assert as_given.attrs["now"].normalize() == pd.Timestamp(LAST_DAY)


@pytest.mark.parametrize("change", ["sorted", "reversed", "renamed"])
def test_neither_order_nor_names_change_the_saving(as_given, change):
    names = dict(zip(HEARD["node"], np.random.default_rng(0).permutation(len(HEARD)), strict=True))
    edges, heard = {
        "sorted": (EDGES.sort_values(["source", "target"]), HEARD),
        "reversed": (EDGES.iloc[::-1, ::-1], HEARD.iloc[::-1, ::-1]),
        "renamed": (EDGES.map(names.get), HEARD.assign(node=HEARD["node"].map(names))),
    }[change]
    plan = tutorial_plan(edges, heard)
    assert plan["saved"].iloc[-1] == pytest.approx(as_given["saved"].iloc[-1], rel=0.15)
    assert plan.attrs["at_risk"] == pytest.approx(as_given.attrs["at_risk"], rel=0.15)


@pytest.mark.parametrize("year", ["2062", "2025"])
def test_a_mistyped_year_stops_the_plan_and_says_how_to_go_on(year):
    with pytest.raises(ginsd.GinsdError, match=f"row .*{year}.*--trust-times"):
        tutorial_plan(heard=with_date(year + LAST_DAY[4:]))


@pytest.mark.parametrize("date", ["2026-03-06", "2026-03-07"])
def test_one_row_a_day_or_two_later_changes_the_saving_modestly(as_given, date):
    plan = tutorial_plan(heard=with_date(date))
    assert 0.5 < plan["saved"].iloc[-1] / as_given["saved"].iloc[-1] < 1.5


def test_a_nudge_to_one_step_time_barely_moves_p():
    graph = nx.connected_watts_strogatz_graph(400, 8, 0.2, seed=0)
    heard = ginsd.simulate(graph, sources=3, p=0.3)[0].astype({"time": float})
    nudged = heard.copy()
    nudged.loc[heard["time"].eq(2).idxmax(), "time"] += 0.013
    before, after = (ginsd.contain(graph, sheet, k=1).attrs["p"] for sheet in (heard, nudged))
    assert before == pytest.approx(0.3, abs=0.07)
    assert after == pytest.approx(before, abs=0.03)


def test_a_last_day_that_is_only_partly_over(caplog):
    edges, dates, further = CASES / "ws-edges.csv", CASES / "ws-dates.csv", 678
    by_the_clock = ginsd.contain(edges, CASES / "ws-clock.csv", k=1)
    assert holds(by_the_clock, further)
    caplog.clear()
    told_when = ginsd.contain(edges, dates, k=1, now="2026-03-04T00:30")
    assert holds(told_when, further)
    assert told_when.attrs["now"] == pd.Timestamp("2026-03-04T00:30")
    assert "--now" not in caplog.text
    dates_alone = ginsd.contain(edges, dates, k=1)
    assert holds(dates_alone, further)
    assert width(dates_alone) > 1.3 * width(by_the_clock)
    assert "--now sets it" in caplog.text


def test_with_nearly_all_unknown_the_warning_shows_and_the_range_is_wide(caplog):
    graph = nx.connected_watts_strogatz_graph(1000, 8, 0.2, seed=0)
    truth = ginsd.simulate(graph, sources=1, p=0.3, hide=0, seed=1)[0]
    few = truth.sample(10, random_state=0)
    with caplog.at_level(logging.WARNING, "ginsd"):
        plan = ginsd.contain(graph, few, k=1, unlisted="unknown")
    assert "99% of the nodes is unknown" in caplog.text
    assert width(plan) > 500


def test_a_graph_of_cases_alone_is_said_to_hold_nobody_to_save(caplog):
    cases = pd.DataFrame({"node": range(7), "time": [0, 3, 4, 6, 8, 9, 9]})
    assert ginsd.contain(nx.balanced_tree(2, 2), cases).empty
    assert "holds nobody who has not heard" in caplog.text


def test_so_is_the_mers_outbreak(real_data, caplog):
    folder = real_data / "outbreaks/mers-korea-2015"
    if not folder.exists():
        pytest.skip("GINSD_TEST_DATA holds no outbreaks/mers-korea-2015")
    assert ginsd.contain(folder / "edges.csv", folder / "onsets.csv").empty
    assert "holds nobody who has not heard" in caplog.text


def test_a_few_missing_times_leave_the_rumor_its_size(real_data):
    graph = real_data / "graphs/lastfm_asia_edges.csv"
    plan = ginsd.contain(graph, CASES / "lastfm-some-times-missing.csv", k=5)
    assert plan.attrs["p"] == pytest.approx(0.15, abs=0.03)
    assert holds(plan, 2458)
