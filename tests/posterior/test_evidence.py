"""`locate` on evidence as users have it."""

import logging
import runpy
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from workflow_runs import ROOT

import ginsd
from ginsd.detection.posterior.clock import find_resolution
from ginsd.detection.posterior.detector import Posterior

CASES = Path(__file__).parent / "cases"
NETWORK = nx.connected_watts_strogatz_graph(80, 6, 0.2, seed=0)
CHAIN = nx.path_graph(["ann", "bob", "cy", "di", "ed", "fay", "gus", "hal"])
HEARD = pd.DataFrame({"node": list(CHAIN)[:6], "time": [0, 1.1, 1.9, 3.2, 4, 5.1]})


def rumor(seed, network=NETWORK, size=35, p=0.4, lag=0.0):
    """A sheet with gaps, and the truth: times of hearing, and tellers."""
    rng = np.random.default_rng(seed)
    while True:
        arcs = [(*arc, rng.gamma(3, 1 / 3)) for arc in network.to_directed().edges]
        live = nx.DiGraph()
        live.add_nodes_from(network)
        live.add_weighted_edges_from(arc for arc in arcs if rng.random() < p)
        times, paths = nx.single_source_dijkstra(live, rng.integers(len(network)))
        if len(times) >= size:
            break
    truth = pd.DataFrame({"time": times}).nsmallest(size, "time")
    truth["teller"] = [[None, *paths[node]][-2] for node in truth.index]
    sheet = pd.DataFrame({"node": list(network)})
    sheet["time"] = sheet["node"].map(truth["time"]) + lag * rng.gamma(2, 0.5, len(sheet))
    sheet["state"] = np.where(sheet["time"].notna(), "yes", "no")
    sheet.loc[rng.random(len(sheet)) < 0.2, ["state", "time"]] = "?", np.nan
    sheet.loc[rng.random(len(sheet)) < 0.15, "time"] = np.nan
    return sheet, truth


def rank(table, node):
    first = table.set_index("node")["first"]
    return (first >= first[node]).sum()


def test_the_answer_holds_as_often_as_it_says():
    in_set, in_range, began, stated, told = [], [], [], [], []
    for seed in range(30):
        sheet, truth = rumor(seed)
        found = ginsd.locate(NETWORK, sheet.assign(time=sheet["time"] // 0.5 * 0.5), effort=0.3)
        assert found["first"].sum() == pytest.approx(1)
        assert (found["first"] <= found["probability"] + 1e-9).all()
        chosen = found["first"][found["in_set"] == 1]
        assert chosen.sum() - chosen.min() < 0.9 <= chosen.sum() + 1e-6
        rows = found.set_index("node").loc[truth.index]
        in_set.append(rows["in_set"].iloc[0])
        began.append(found.attrs["start_low"] <= 0 <= found.attrs["start_high"] + 0.05)
        in_range += truth["time"].between(rows["heard_low"], rows["heard_high"]).tolist()
        named = found[found["told_by"].notna()]
        stated += named["told_by_probability"].tolist()
        told += (named["told_by"] == named["node"].map(truth["teller"])).tolist()
    assert np.mean(in_set) >= 0.8 <= np.mean(began)
    assert np.mean(in_range) == pytest.approx(0.9, abs=0.05)
    assert np.mean(told) == pytest.approx(np.mean(stated), abs=0.06)


def test_late_records_and_missing_edges_are_inferred():
    network = nx.connected_watts_strogatz_graph(400, 6, 0.5, seed=0)
    prompt, late = (rumor(0, network, 200, lag=lag)[0] for lag in (0, 1.5))
    thinned = network.copy()
    thinned.remove_edges_from(list(network.edges)[::3])
    clean = ginsd.locate(network, prompt).attrs
    assert clean["p"] == pytest.approx(0.4, abs=0.07)
    assert clean["lag"] < 0.1 < 0.4 < ginsd.locate(network, late).attrs["lag"]
    gappy = ginsd.locate(thinned, prompt).attrs
    assert clean["unexplained"] < 10 < 30 < gappy["unexplained"]
    assert gappy["expected_sources"] < 5


@settings(max_examples=4)
@given(
    seed=st.integers(0, 2**32),
    unit=st.sampled_from([1e-3, 1, 3600]),
    origin=st.sampled_from([-7, 0, 1e6]),
)
def test_order_names_unit_and_origin_change_nothing_beyond_sampling_error(seed, unit, origin):
    rng, (sheet, _) = np.random.default_rng(seed), rumor(seed)
    sheet["time"] = sheet["time"] // 0.25 * 0.25
    names = dict(enumerate(f"n{number}" for number in rng.permutation(len(NETWORK))))
    edges = [(names[a], names[b]) for a, b in rng.permutation(NETWORK.edges)]
    moved = sheet.assign(node=sheet["node"].map(names), time=sheet["time"] * unit + origin)
    one = ginsd.locate(NETWORK, sheet, tolerance=0).set_index("node")
    other = ginsd.locate(nx.Graph(edges), moved.sample(frac=1, random_state=rng), tolerance=0)
    other = other.set_index("node").loc[one.index.map(names)]
    for column in ("probability", "first"):
        np.testing.assert_allclose(other[column], one[column], atol=0.08)
    sure = (one["heard_probability"] == 1).to_numpy()
    errors = ((other["heard_at"] - origin) / unit)[sure].to_numpy() - one["heard_at"][sure]
    assert np.median(np.abs(errors)) < 0.15


def test_the_answer_is_the_same_on_any_number_of_threads():
    sheet, _ = rumor(0)
    one, *others = (ginsd.locate(NETWORK, sheet, threads=n, effort=0.2) for n in (1, 2, 5))
    for other in others:
        pd.testing.assert_frame_equal(other, one, check_exact=True)
    assert not ginsd.locate(NETWORK, sheet, seed=1, effort=0.2).equals(one)


def test_dates_come_back_as_dates(caplog):
    caplog.set_level(logging.INFO, "ginsd")
    days = pd.Timestamp("2026-03-01") + pd.to_timedelta(3 * np.arange(6), "D")
    found = ginsd.locate(CHAIN, HEARD.assign(time=days.strftime("%Y-%m-%d")))
    top = found.iloc[0]
    assert (top["node"], top["told_by"], top["in_set"]) == ("ann", None, 1)
    assert found.set_index("node")["told_by"]["cy"] == "bob"
    assert top["heard_low"] <= found.attrs["start"] <= days[0] + pd.Timedelta(days=2)
    assert " days after it hears" in caplog.text
    assert "The chains agree" in caplog.text


def test_two_dates_do_not_pass_for_a_coarse_grid():
    sheet = pd.DataFrame({"node": ["ann", "bob"], "time": ["2026-03-01", "2026-03-09"]})
    found = ginsd.locate(CHAIN, sheet).set_index("node")
    assert found["heard_high"]["ann"] == pd.Timestamp("2026-03-01")


def test_one_source_on_a_grid_is_found_without_times():
    assert rank(ginsd.locate(CASES / "grid-edges.csv", CASES / "grid-no-times.csv"), "840") <= 10


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_fifty_pairs_that_start_one_after_another_have_fifty_sources(kind):
    pairs = kind((f"a{i}", f"b{i}") for i in range(50))
    rows = [(f"{end}{i}", i + (end == "b")) for i in range(50) for end in "ab"]
    found = ginsd.locate(pairs, pd.DataFrame(rows, columns=["node", "time"]))
    assert set(found["node"][found["source"] == 1]) == {f"a{i}" for i in range(50)}


def test_a_named_parent_counts_without_an_edge():
    sheet = pd.DataFrame({"node": [*HEARD["node"], "hal"], "time": [*HEARD["time"], 0.9]})
    sheet["parent"] = [None] * 6 + ["ann"]
    hal = ginsd.locate(CHAIN, sheet).set_index("node").loc["hal"]
    assert (hal["probability"], hal["told_by"], hal["told_by_probability"]) == (0, "ann", 1)


def test_one_time_off_the_grid_barely_moves_p():
    network = nx.powerlaw_cluster_graph(600, 3, 0.2, seed=0)
    sheet, _ = ginsd.simulate(network, sources=1, p=0.3, seed=1)
    times = sheet["time"].astype(float)
    moved = times + 0.013 * (times.index == times[times == 3].index[0])
    before, after = (ginsd.locate(network, sheet.assign(time=t)).attrs["p"] for t in (times, moved))
    assert before == pytest.approx(0.3, abs=0.06)
    assert after == pytest.approx(before, abs=0.03)


@pytest.mark.parametrize(
    ("times", "resolution"),
    [([0, 7, 14, 28], 7), ([0, 2, 4, 7, 8], 1), ([0.3, 1.7, 2.11, 3.937], 0), ([5, 5], 0)],
)
def test_how_times_were_rounded(times, resolution):
    assert find_resolution(np.array(times, float)) == resolution


def test_many_sources_in_steps_go_to_belief_propagation_and_the_sampler_agrees():
    network = nx.powerlaw_cluster_graph(400, 3, 0.2, seed=0)
    sheet, _ = ginsd.simulate(network, p=0.3, seed=1)
    seen = ginsd.read_observations(sheet, ginsd.Graph.from_networkx(network))
    posterior = Posterior()
    case, propagated = posterior._solver()._solve(seen)
    found, sampled = propagated.estimate(), posterior._solver()._sample(case, 0.0, 0).estimate()
    assert (found.method, sampled.method) == ("belief propagation", "sampling")
    assert np.abs(found.source - sampled.source).max() < 0.15
    assert np.abs(found.source - sampled.source).sum() < 0.06 * found.source.sum()
    assert sampled.p == pytest.approx(found.p, abs=0.03)
    stories = propagated.story(), posterior._solver()._sample(case, 0.0, 0).story()
    sure = stories[0].teller_chance > 0.7
    assert sure.sum() > 40
    assert np.array_equal(stories[0].teller[sure], stories[1].teller[sure])
    assert np.array_equal(stories[0].times[seen.heard], stories[1].times[seen.heard])


def test_a_days_crowd_who_told_one_another_is_not_many_sources():
    network = nx.connected_watts_strogatz_graph(400, 6, 0.5, seed=0)
    sheet, _ = rumor(0, network, 200)
    found = ginsd.locate(network, sheet.assign(time=sheet["time"] // 4))
    assert found.attrs["expected_sources"] < 5


@pytest.mark.parametrize("count", [1, 2, 4])
def test_a_known_number_of_sources_is_kept_to(count):
    found = ginsd.locate(NETWORK, rumor(1)[0], sources=count)
    assert found["probability"].sum() == pytest.approx(count, abs=0.02)
    assert found["source"].sum() == count


def test_noise_and_lag_act_on_a_sheet():
    def top(**given):
        return ginsd.locate(CHAIN, HEARD, **given).set_index("node").loc["ann"]

    assert top(lag=0)["first"] == pytest.approx(1, abs=1e-3)
    assert top(time_noise=5)["first"] < 0.6
    assert top(lag=3)["heard_at"] < -1


def test_recovered_nodes_point_to_the_source():
    states = ["recovered", "recovered", "yes", "yes", "yes"]
    sheet = pd.DataFrame({"node": list(CHAIN)[1:6], "state": states})
    first = ginsd.locate(CHAIN, sheet, model="sir", sources=1).set_index("node")["first"]
    assert first[["bob", "cy"]].sum() > 2 * first[["ed", "fay"]].sum()


@pytest.mark.parametrize(
    ("timed", "given", "message"),
    [
        (False, {"time_noise": 5}, "time_noise cannot act"),
        (False, {"lag": 1}, "lag cannot act"),
        (True, {"rate": 1}, "belongs to model=sir"),
        (True, {"model": "ic"}, "even grid"),
        (True, {"duration": 2}, "span more"),
        (True, {"sources": 1, "source_share": 0.1}, "not both"),
        (True, {"sources": 7}, "only 6"),
        (True, {"sources": 0}, "from 1"),
    ],
)
def test_a_setting_that_cannot_act_is_an_error(timed, given, message):
    sheet = HEARD.assign(time=HEARD["time"] ** 1.1) if timed else HEARD[["node"]]
    with pytest.raises(ginsd.GinsdError, match=message):
        ginsd.locate(CHAIN, sheet, **given)


def test_gin_sd_of_two_layers_tells_the_ends_of_a_pair_apart():
    """With three layers it mostly cannot: docs/methods.md lists that as a limit."""
    pytest.importorskip("dgl")
    edges, heard = (CASES / "gin-sd-pairs" / name for name in ("edges.csv", "heard.csv"))
    model = ginsd.train(edges, sources=0.2, p=0.9, hide=0, layers=2, steps=200, snapshots=50)
    found = ginsd.locate(edges, heard, weights=model)
    assert set(found["node"][found["source"] == 1]) == {f"a{i}" for i in range(30)}


first_case = runpy.run_path(str(ROOT / "tools/outbreaks.py"))["first_case"]


@pytest.mark.parametrize(
    ("file", "change"),
    [("onsets", None), ("reports", None), *(("onsets", c) for c in ("blank", "hidden", "late"))],
)
def test_the_index_case_of_mers(real_data, file, change):
    place, chance, _ = first_case(real_data / "outbreaks", "mers-korea-2015", file, None, change)
    assert place <= 3 and chance >= 0.1


@pytest.mark.parametrize("change", [None, "blank", "late"])
@pytest.mark.parametrize(("file", "now"), [("february", "2020-02-15"), ("march", None)])
def test_the_first_country_of_covid(real_data, file, now, change):
    assert first_case(real_data / "outbreaks", "covid-airlines-2020", file, now, change)[0] <= 5
