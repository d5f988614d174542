"""The quick round for a bare SIR snapshot, against the master equation."""

from functools import cache
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.linalg import expm
from small_cases import sir_histories

import ginsd
from ginsd.detection.posterior.detector import Posterior
from ginsd.diffusion.masks import observe
from ginsd.diffusion.snapshots import draw_cascade
from ginsd.graph import Graph
from ginsd.observation import Observation
from ginsd.ranking import credible_set

NETWORK = nx.Graph([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (4, 5), (1, 4)])
GRAPH = Graph.from_networkx(NETWORK)
SIR = {"model": "sir", "rate": 1.3, "recovery": 0.8, "duration": 1.5, "sources": 1}
STATES = ["".join(letters) for letters in product("SIR", repeat=6)]


@cache
def chances_of_states(recovery):
    """From each source."""
    place, rates = {state: i for i, state in enumerate(STATES)}, np.zeros((3**6, 3**6))
    for state, node in product(STATES, NETWORK):
        tellers = sum(state[other] == "I" for other in NETWORK[node])
        after, rate = {"S": ("I", SIR["rate"] * tellers), "I": ("R", recovery)}.get(
            state[node], ("R", 0)
        )
        rates[place[state], place[state[:node] + after + state[node + 1 :]]] += rate
        rates[place[state], place[state]] -= rate
    starts = [place["S" * node + "I" + "S" * (5 - node)] for node in NETWORK]
    return dict(zip(STATES, expm(rates * SIR["duration"])[starts].T, strict=True))


def snapshot(state):
    letters = np.array(list(state))
    states = np.where(letters == "S", -1, 1).astype(np.int8)
    return Observation(GRAPH, states, np.full(6, np.nan), recovered=letters == "R")


@pytest.mark.parametrize(
    ("state", "recovery"),
    [
        *((state, 0.8) for state in ["RIRIIS", "RRRRRR", "ISRIRI", "SSSIRS", "SSSSSR"]),
        ("IIIISS", 0),
    ],
)
def test_the_source_is_as_the_master_equation_has_it(state, recovery, monkeypatch):
    monkeypatch.setattr("ginsd.detection.posterior.sampler.run.run_round", None)  # the general one
    exact = chances_of_states(recovery)[state]
    found = Posterior(**SIR | {"recovery": recovery, "tolerance": 0}).predict(snapshot(state))
    np.testing.assert_allclose(found.scores, exact / exact.sum(), atol=0.01)


def test_its_times_and_tellers_match_rejection_sampling():
    seen, rng = snapshot("RIRIIS"), np.random.default_rng(0)
    times, recoveries, tellers = sir_histories(GRAPH, SIR["rate"], SIR["recovery"], 600_000, rng)
    now = SIR["duration"]
    fits = (((times <= now) == seen.heard) & ((recoveries <= now) == seen.recovered)).all(axis=1)
    assert fits.sum() > 500
    story = Posterior(**SIR, tolerance=0).explain(seen).story
    for node in range(5):
        for level, time in zip((0.5, 0.05, 0.95), story.times[node], strict=True):
            assert np.mean(times[fits, node] < time) - 0.05 < level
            assert np.mean(times[fits, node] <= time) + 0.05 > level
        told = np.mean(tellers[fits, node] == story.teller[node])
        assert story.teller[node] < 0 or story.teller_chance[node] == pytest.approx(told, abs=0.06)


def test_outbreaks_apart_cannot_have_one_source():
    with pytest.raises(ginsd.GinsdError, match="no history with exactly 1 source"):
        Posterior(**SIR, effort=0.1).predict(snapshot("ISSSSI"))


def test_locate_gives_the_pipelines_answers_and_its_set_holds():
    network, rng, held = nx.karate_club_graph(), np.random.default_rng(0), []
    graph = Graph.from_networkx(network)
    for trial in range(150):
        cascade = draw_cascade(graph, rng, **SIR | {"duration": 0.85})
        posterior = Posterior(**SIR | {"duration": 0.85})
        scores = posterior.predict(observe(graph, cascade, 0, rng, times=False)).scores
        held.append(credible_set(scores)[cascade.sources])
        if trial < 10:
            words = np.select([cascade.recovered, cascade.infected], ["recovered", "yes"], "no")
            sheet = pd.DataFrame({"node": range(34), "state": words})
            found = ginsd.locate(network, sheet, **SIR | {"duration": 0.85})
            np.testing.assert_allclose(found["first"], scores[found["node"]], atol=1e-9)
    assert np.mean(held) > 0.86
