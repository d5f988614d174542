"""A user's detectors, in the grid and in `ginsd.train`."""

import sys
from importlib import import_module

import networkx as nx
import numpy as np
import pytest
from workflow_runs import TINY, snakemake

import ginsd
from ginsd.artifacts import read_artifact
from ginsd.detection.baselines.resgcn import ResGcn
from ginsd.detection.detector import create_detector
from ginsd.detection.model import load_model
from ginsd.errors import GinsdError
from ginsd.pipeline.digests import find_source
from ginsd.studies.config import Config
from ginsd.studies.detection.grid import Cell, Grid

# It shares its name with one of the workflow's scripts.
MODULE = """
import numpy as np
from ginsd import Detector, Prediction
from ginsd.detection.baselines.resgcn import ResGcn

class Hubs(Detector):
    def __init__(self, least):
        self.least = least

    def predict(self, observation):
        scores = observation.graph.degrees * observation.heard
        return Prediction(scores, scores >= self.least)

class Net(ResGcn):
    def __init__(self, depth=1, **training):
        super().__init__(layers=depth, **training)

class Stubborn(ResGcn):
    def __init__(self):
        super().__init__(steps=999)

class Timed(ResGcn):
    def inputs(self, observation):
        return np.stack([observation.times] * 3, 1, dtype=np.float32)
"""
KARATE = nx.karate_club_graph()


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    (tmp_path / "features.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    find_source.cache_clear()
    yield import_module("features")
    del sys.modules["features"]


def config(**detectors):
    return TINY | {"methods": list(detectors), "detectors": detectors}


@pytest.mark.parametrize("name", ["Net", "Stubborn"])
def test_a_users_network_gets_the_shared_budget(name):
    method = Config.checked(config(mine={"import": f"features:{name}"})).method("mine")
    detector = create_detector(method.import_path, method.defaults)
    assert (detector.steps, detector.batch_nodes) == (5, 100)


def test_a_subclass_is_not_taken_to_ignore_what_its_parent_ignores():
    grid = Grid(Config.checked(config(mine={"import": "features:Timed"})))
    assert "/no-times/" in grid.scores_file(Cell("karate", "no-times", "0.2"), "mine")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"import": "features:Hub"}, "no attribute 'Hub'"),
        ({"import": "features:Prediction"}, "not a subclass of ginsd.Detector"),
        ({"import": "features:Hubs"}, "missing .* 'least'"),
        ({"import": "features:Hubs", "parameters": {"least": 1, "most": 2}}, "'most'"),
        ({"import": "features:Net", "parameters": {"dept": 2}}, "'dept'"),
        ({"import": "features:Net", "parameters": {"steps": 0}}, "steps is 0"),
    ],
)
def test_a_wrong_class_or_parameter_is_found_with_the_config(entry, message):
    with pytest.raises(GinsdError, match=f"detectors.mine: .*{message}"):
        Config.checked(config(mine=entry))


def test_a_dry_run_stops_at_a_wrong_class(tmp_path):
    printed = snakemake(tmp_path, config(mine={"import": "features:Hub"}), "-n", succeeds=False)
    assert "no attribute 'Hub'" in printed and "Traceback" not in printed


def test_a_variant_may_be_based_on_a_users_detector(tmp_path):
    hubs = {"import": "features:Hubs", "parameters": {"least": 1}}
    both = config(hubs=hubs, none={"base": "hubs", "parameters": {"least": 99}})
    snakemake(tmp_path, both, "results/tiny/metrics.csv")
    cell = tmp_path / "results/tiny/scores/karate/paper/0.2"
    named = [
        read_artifact(cell / n / "0.safetensors", "scores").arrays["own"] for n in both["methods"]
    ]
    assert named[0].any() and not named[1].any()


def test_train_takes_a_detector_and_its_model_opens_again(mine, tmp_path):
    for detector in (mine.Hubs(3), mine.Net(2, width=8, steps=3), ResGcn(width=8, steps=3)):
        model = ginsd.train(KARATE, detector, snapshots=10)
        assert getattr(detector, "network", None) is None
        model.save(tmp_path / "model")
        opened = load_model(tmp_path / "model", model.import_path)
        seen, _ = ginsd.simulate(KARATE)
        first, second = (ginsd.locate(KARATE, seen, weights=m) for m in (model, opened))
        assert first.equals(second)


def test_a_model_whose_parameters_are_not_plain_data_is_not_saved(mine, tmp_path):
    model = ginsd.train(KARATE, mine.Hubs(np.array(2)), snapshots=10)
    with pytest.raises(GinsdError, match="plain data"):
        model.save(tmp_path / "model")
    with pytest.raises(GinsdError, match="steps cannot be set"):
        ginsd.train(KARATE, mine.Net(), steps=3)


def test_nan_in_a_networks_inputs_is_named(mine):
    with pytest.raises(GinsdError, match="inputs of Timed hold NaN"):
        ginsd.train(KARATE, mine.Timed(steps=3), snapshots=10)
