"""Sweeps, scenarios that change the simulation or the training, and snapshots made elsewhere."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from workflow_runs import TINY, scores, snakemake

import ginsd
from ginsd.artifacts import read_artifact
from ginsd.errors import GinsdError
from ginsd.io.snapshots import read_snapshots
from ginsd.studies.config import Config
from ginsd.studies.detection.grid import Cell, Grid
from ginsd.studies.detection.reports import Reports

METRICS = "results/tiny/metrics.csv"
THETA, LAYERS = "simulation.theta", "detectors.gin-sd.parameters.layers"


def grid(**changes):
    return Grid(Config.checked(TINY | changes))


def files(some_grid, method):
    return {some_grid.scores_file(cell, method).split("/")[4] for cell in some_grid.cells}


def test_a_sweep_shares_every_job_that_it_does_not_touch():
    swept = grid(sweep={THETA: [0.2, 0.3], LAYERS: [2, 3]})
    theta, layers = f"+{THETA}~0.2", f"+{LAYERS}~2"
    assert len(swept.cells) == 4
    assert files(swept, "lpsi") == {"paper", f"paper{theta}"}
    assert files(swept, "gin-sd") == {f"paper{a}{b}" for a in ("", layers) for b in ("", theta)}
    assert len({file for c in swept.cells for file in swept.features_files(c, "gin-sd")}) == 2


@pytest.mark.parametrize(("values", "shown"), [([2, 3, 4], "3"), ([5, 4], "5")])
def test_the_main_tables_show_the_configs_own_value_or_else_the_first(values, shown):
    assert Reports(grid(sweep={LAYERS: values})).focus()["point"] == {LAYERS: shown}


def test_a_swept_value_holds_even_where_the_scenario_has_its_own():
    swept = grid(scenarios=["single-source"], sweep={"simulation.source_share": [0.1, 0.2]})
    spreads = [swept.spreading(*cell[:2]) for cell in swept.cells]
    assert [(s["source_share"], s.get("sources")) for s in spreads] == [(0.1, None), (0.2, None)]


def test_sweeping_part_of_a_built_in_scenario_keeps_the_rest():
    swept = grid(scenarios=["field"], sweep={"scenario_definitions.field.lag": [0, 2]})
    masks = map(swept.mask, swept.cells)
    assert [(mask["lag"], mask["undated"]) for mask in masks] == [(0, 0.2), (2, 0.2)]


def test_a_point_may_be_valid_though_a_part_of_it_is_not():
    swept = grid(sweep={"simulation.p_low": [0.6, 0.7], "simulation.p_high": [0.8]})
    assert len(files(swept, "lpsi")) == 2
    assert Reports(swept).focus()["point"]["simulation.p_low"] == "0.6"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sweep": {"theta": [0.2]}}, "dotted path"),
        ({"sweep": {"simulation.teta": [0.2]}}, "Did you mean 'theta'"),
        ({"sweep": {THETA: [0.2, 7]}}, "theta = 7"),
        ({"sweep": {THETA: []}}, "at least 1"),
        ({"sweep": {THETA: [0.01]}}, "theta must be above"),
        ({"sweep": {"simulation.rate": [1, 2]}}, "no effect"),
        ({"sweep": {"detectors.epa.parameters.rounds": [1, 2]}}, "no effect"),
        ({"sweep": {"simulation.snapshots.x": [1]}}, "no settings inside"),
        ({"sweep": {"training.steps": list(range(1, 300))}}, "limit"),
        ({"metrics": ["top5"]}, "Did you mean 'top_5'"),
        ({"scenario_definitions": {"paper": {"train": {"snapshots": 99}}}}, "'snapshots'"),
        ({"scenario_definitions": {"paper": {"train": {"dataset": "jaz"}}}}, "mean 'jazz'"),
        ({"simulation": {"per_dataset": {"jaz": {"p_low": 0}}}}, "mean 'jazz'"),
        ({"graphs": {"karate": {"snapshot_file": "absent.csv"}}}, "no file absent.csv"),
    ],
)
def test_a_mistake_is_named(change, message):
    with pytest.raises(GinsdError, match=message):
        grid(**change)


def test_a_scenario_overrides_the_dataset_which_overrides_the_simulation():
    simulation = {"model": "sir", "recovery": 3, "per_dataset": {"karate": {"rate": 2, "theta": 1}}}
    own = {"paper": {"theta": 0.5, "snapshots": 20}}
    changed = grid(simulation=simulation, scenario_definitions=own)
    wanted = {"model": "sir", "source_share": 0.05, "theta": 0.5, "rate": 2, "recovery": 3}
    assert changed.spreading("karate", "paper") == wanted
    assert changed.sample("karate", "paper")["snapshots"] == 20


def test_a_method_with_weights_for_each_node_sits_out_a_change_of_graph():
    moved = grid(
        datasets=["karate", "jazz"],
        methods=["sl-vae", "gin-sd"],
        scenario_definitions={"paper": {"train": {"dataset": "jazz"}}},
    )
    assert list(map(moved.methods_in, moved.cells)) == [["gin-sd"], ["sl-vae", "gin-sd"]]
    assert "/jazz/" in moved.cascades_file(moved.training_cell(Cell("karate", "paper", "0.2")))


def test_training_on_another_graph_and_model_and_testing_in_the_field(tmp_path):
    train = {"dataset": "les-miserables", "model": "lt", "delta": 0.1, "times": True}
    own = {"moved": {"model": "sir", "train": train}}
    config = TINY | {"scenarios": ["moved", "field"], "scenario_definitions": own}
    snakemake(tmp_path, config, METRICS, "examples")
    results = tmp_path / "results/tiny"
    model = read_artifact(results / "models/karate/moved/0.2/gin-sd/0.safetensors", "model")
    trained_on = model.details["trained_on"]
    assert (trained_on["nodes"], trained_on["simulation"]["model"]) == (77, "lt")
    assert len(scores(tmp_path)) == 2 * 3 * 2

    training, validation, test = ginsd.load_examples(results, "karate", 0.2, "moved")
    assert (training["states"] == 0).sum(1).tolist() == [8] * 10 and test["states"].shape == (3, 34)
    assert not validation["recovered"].any()
    training, _, test = ginsd.load_examples(results, "karate", 0.2, "field")
    assert np.array_equal(training["edges"], test["edges"]) and 90 < test["edges"].shape[1] < 140
    assert (training["sources"].sum(axis=1) == 1).all()


KARATE = nx.karate_club_graph()


def made_elsewhere(**rumors):
    truths = (ginsd.simulate(KARATE, seed=seed, **rumors)[1] for seed in range(10))
    return pd.concat(truth.assign(cascade=f"c{i}") for i, truth in enumerate(truths))


def test_snapshots_made_elsewhere_are_a_dataset(tmp_path):
    table = made_elsewhere()
    table.to_csv(tmp_path / "mine.csv", index=False)
    config = TINY | {"deltas": [0], "graphs": {"karate": {"snapshot_file": "mine.csv"}}}
    snakemake(tmp_path, config, METRICS, "examples")
    assert (scores(tmp_path).query("method == 'earliest'")["f_score"] == 1).all()
    parts = ginsd.load_examples(tmp_path / "results/tiny", "karate", 0)
    sources = np.vstack([part["sources"] for part in parts])
    assert np.array_equal(sources.ravel(), table["source"])

    table.drop(columns="time").to_csv(tmp_path / "mine.csv", index=False)
    assert "has no times" in snakemake(tmp_path, config, METRICS, succeeds=False)
    snakemake(tmp_path, config | {"scenarios": ["no-times"]}, METRICS)
    assert set(scores(tmp_path)["method"]) == {"gin-sd", "lpsi"}


def read(table, folder):
    table.to_csv(folder / "mine.csv", index=False)
    return read_snapshots(str(folder / "mine.csv"), ginsd.Graph.from_networkx(KARATE))


def test_a_file_may_list_only_the_infected_and_show_recovery(tmp_path):
    table = made_elsewhere(model="sir", recovery=2, rate=2)
    whole, _ = read(table, tmp_path)
    short, timed = read(table.query("state != 'no'")[["cascade", "node", "source"]], tmp_path)
    assert not timed
    assert np.array_equal([c.infected for c in whole], [c.infected for c in short])
    assert np.array_equal([c.sources for c in whole], [c.sources for c in short])
    recovered = sum(c.recovered.sum() for c in whole if c.recovered is not None)
    assert recovered == (table["state"] == "recovered").sum() > 0


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"source": [0, 0]}, "`source` must be 1"),
        ({"node": [0, 99]}, "the graph lacks these nodes: .*99"),
        ({"time": [1, 0]}, "must share the earliest time"),
        ({"time": [0, None]}, "have no time"),
        ({"state": ["yes", "?"]}, "have no state"),
        ({"state": ["no", "yes"]}, "sources, but are not infected"),
        ({"y": [1, 1]}, "must have the columns"),
    ],
)
def test_a_fault_in_the_snapshots_is_named(tmp_path, columns, message):
    with pytest.raises(GinsdError, match=message):
        read(pd.DataFrame({"cascade": "a", "node": [0, 1], "source": [1, 0]} | columns), tmp_path)
