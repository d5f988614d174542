from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ginsd
from ginsd.detection.model import Model
from ginsd.detection.registry import METHODS, find_method

CLUB = nx.karate_club_graph()
PATH = nx.path_graph("abcdefg")
HEARD = pd.DataFrame({"node": list("bcde"), "time": [1, 0, 1, 2]})


class Recorder(ginsd.Detector):
    """Scores by degree, and keeps what it was shown."""

    def predict(self, observation):
        self.seen = observation
        degrees = observation.graph.degrees
        return ginsd.Prediction(degrees, degrees == degrees.max())


def recording_model(graph=PATH, **trained_on):
    facts = {"nodes": len(graph), "edges": len(graph.edges), "times": True}
    facts |= {"fingerprint": ginsd.Graph.from_networkx(graph).fingerprint} | trained_on
    return Model("mine", "test:Recorder", {}, Recorder(), 1.5, facts)


def test_locate_ranks_those_who_could_be_sources():
    table = ginsd.locate(PATH, HEARD)
    assert list(table.columns[:3]) == ["node", "probability", "source"]
    assert set(table["node"]) == set("bcde")
    assert list(table["node"][table["source"] == 1]) == ["c"]
    assert table["probability"].is_monotonic_decreasing


def test_locate_finds_a_source_that_the_sheet_lacks():
    star = nx.relabel_nodes(nx.star_graph(6), lambda i: (i, "x"))
    heard = pd.DataFrame({"node": list(star)[1:], "time": 5})
    assert ginsd.locate(star, heard, unlisted="unknown")["node"][0] == (0, "x")


def test_the_unit_and_origin_of_time_change_nothing():
    heard, _ = ginsd.simulate(CLUB, sources=2, reach=0.6, seed=3)
    steps = heard["time"].astype(float)
    dates = pd.Timestamp("2026-03-04T10:00+05:30") + pd.to_timedelta(steps, "h")
    moments = ["heard_at", "heard_low", "heard_high"]
    expected = ginsd.locate(CLUB, heard).drop(columns=moments)
    for times in (steps - 1, steps + 1000.1, 1772618400 + 60 * steps, dates.astype(str)):
        table = ginsd.locate(CLUB, heard.assign(time=times))
        pd.testing.assert_frame_equal(table.drop(columns=moments), expected)


@pytest.mark.parametrize("method", [name for name in METHODS if not find_method(name).learns])
def test_only_probabilities_are_called_so(method):
    column = ginsd.locate(PATH, HEARD, method=method).columns[1]
    assert column == ("probability" if method == "posterior" else "score")


def test_a_users_own_detector():
    assert ginsd.locate(CLUB, pd.DataFrame({"node": [0, 33]}), method=Recorder())["node"][0] == 33


def test_a_model_sees_times_as_it_did_in_training():
    model = recording_model()
    clock = pd.DataFrame({"node": list("abcdef"), "time": [7207, 3599, 0, 3613, 7190, None]})
    ginsd.locate(PATH, clock.assign(time=clock["time"] + 1.7e9), weights=model)
    seen = model.detector.seen
    np.testing.assert_array_equal(seen.times, [2, 1, 0, 1, 2, np.nan, np.nan])
    assert list(seen.states) == [1, 1, 1, 1, 1, 0, -1]
    blind = recording_model(times=False)
    ginsd.locate(PATH, clock, weights=blind)
    assert np.isnan(blind.detector.seen.times).all()


def test_a_model_of_another_graph_is_reported(caplog):
    ginsd.locate(PATH, HEARD, weights=recording_model(CLUB))
    assert "trained on another graph (34 nodes" in caplog.text


def test_a_trained_model_works_from_its_file(tmp_path):
    model = ginsd.train(CLUB, snapshots=20, steps=60, sources=2, hide=0, eigenvectors=0)
    model.save(tmp_path / "club.model")
    hits = []
    for seed in range(10):
        heard, truth = ginsd.simulate(CLUB, sources=2, hide=0, seed=seed)
        table = ginsd.locate(CLUB, heard, weights=tmp_path / "club.model")
        pd.testing.assert_frame_equal(table, ginsd.locate(CLUB, heard, weights=model))
        hits += list(truth["source"][table["node"][:2]])
    assert np.mean(hits) > 0.5  # guessing among the 11 or more who heard gives under 0.2


def test_weights_for_each_node_refuse_another_order_of_nodes():
    model = ginsd.train(CLUB, "sl-vae", snapshots=5, steps=1, descents=1)
    with pytest.raises(ginsd.GinsdError, match="another order"):
        ginsd.locate(nx.Graph(list(CLUB.edges)[::-1]), pd.DataFrame({"node": [0]}), weights=model)


def test_simulate_hides_part_of_the_truth():
    heard, truth = ginsd.simulate(CLUB, sources=3, hide=0.5, parents=True)
    visible = heard["state"] != "?"
    assert (visible.sum(), truth["source"].sum()) == (17, 3)
    pd.testing.assert_frame_equal(heard[visible], truth[visible].drop(columns="source"))
    assert heard[~visible][["time", "parent"]].isna().all(axis=None)
    assert list(ginsd.simulate(CLUB, times=False)[0].columns) == ["node", "state"]


def test_contain_from_a_source_or_from_observations():
    from_source = ginsd.contain(PATH, source="a", delay=1, k=1, p=1)
    assert from_source.to_numpy().tolist() == [[1, "c", 5, 5, 5]]
    heard = pd.DataFrame({"node": ["a", "b"], "time": [0, 1]})
    pd.testing.assert_frame_equal(ginsd.contain(PATH, heard, k=1, p=1), from_source)


def test_contain_uses_the_edges_own_probabilities_unless_p_is_given():
    line = nx.DiGraph([(0, 1, {"p": 1}), (1, 2, {"p": 0}), (2, 3, {"p": 1})])
    assert ginsd.contain(line, source=0, k=1)["saved"][0] == 1
    assert ginsd.contain(line, source=[0], k=1, p=1)["saved"][0] == 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ginsd.locate(PATH, HEARD, method="gin-sd"), "ginsd train GRAPH --method gin-sd"),
        (lambda: ginsd.locate(PATH, HEARD, method="lspi"), "Did you mean 'lpsi'"),
        (lambda: ginsd.locate(PATH, HEARD, step=3), "Did you mean 'steps'"),
        (lambda: ginsd.locate(PATH, HEARD[["node"]], method="earliest"), "needs times"),
        (lambda: ginsd.locate(PATH, HEARD[["node"]], weights=recording_model()), "--no-times"),
        (lambda: ginsd.locate(PATH, HEARD, method="epa", weights=recording_model()), "not epa"),
        (lambda: ginsd.locate(PATH, HEARD[["time"]]), "column called node"),
        (lambda: ginsd.locate(HEARD, PATH), "must be a NetworkX graph"),
        (lambda: ginsd.locate(nx.empty_graph(3), HEARD), "no edges"),
        (lambda: ginsd.contain(PATH), "either observations, or a source"),
        (lambda: ginsd.contain(PATH, HEARD, source="a"), "either observations, or a source"),
        (lambda: ginsd.contain(PATH, source="z"), "'z' is not in the graph"),
        (lambda: ginsd.simulate(PATH, sources=2.5), "a count, or a share"),
        (lambda: ginsd.simulate(PATH, hidden=0.1), "Did you mean 'hide'"),
        (lambda: ginsd.train(PATH, snapshots=10**9), "snapshots must be"),
    ],
)
def test_mistakes_name_the_cause(call, message):
    with pytest.raises(ginsd.GinsdError, match=message):
        call()


def test_train_gives_model_to_whichever_knows_its_value():
    for name, simulated in (("auto", "ic"), ("si", "si")):
        model = ginsd.train(PATH, "posterior", snapshots=5, model=name)
        assert (model.parameters["model"], model.trained_on["model"]) == (name, simulated)


def test_p_replaces_the_probabilities_of_an_observations_own_graph():
    plain = ginsd.Graph.from_networkx(PATH)
    weighted = replace(plain, probabilities=np.full(plain.n_arcs, 0.001, np.float32))
    table = ginsd.locate(weighted, ginsd.read_observations(HEARD, weighted), p=0.9)
    pd.testing.assert_frame_equal(table, ginsd.locate(plain, HEARD, p=0.9))


def test_a_reading_keyword_acts_or_is_an_error(save):
    graph = save("day,a,b\n1,x,y\n2,y,z\n")
    heard = pd.DataFrame({"who": ["y", "z"], "t": [1, 0]})
    assert ginsd.locate(graph, heard, ends=("a", "b"), node="who", time=2)["node"][0] == "z"
    seen = ginsd.read_observations(HEARD, ginsd.Graph.from_networkx(PATH))
    with pytest.raises(ginsd.GinsdError, match="now cannot act on"):
        ginsd.locate(PATH, seen, now=3)
