"""The sampler in continuous time, against slow simulations that share no code with it."""

from dataclasses import replace
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from small_cases import sir_histories

from ginsd.detection.posterior.assumptions import assume
from ginsd.detection.posterior.clock import Clock
from ginsd.detection.posterior.detector import Posterior
from ginsd.detection.posterior.sampler import problem as problem_module
from ginsd.detection.posterior.sampler.curve import level_curve
from ginsd.detection.posterior.sampler.priors import PRIORS
from ginsd.detection.posterior.sampler.problem import pose
from ginsd.detection.posterior.sampler.run import run_chains
from ginsd.detection.posterior.sampler.state import RATES
from ginsd.graph import Graph
from ginsd.observation import HEARD, NO_PARENT, NOT_HEARD, UNKNOWN, Observation

TAILS, HEADS = [0, 0, 0, 1, 1, 2, 3, 4], [1, 2, 3, 2, 3, 3, 4, 0]
NAN = np.nan


@pytest.mark.parametrize("kind", ["plain", "directed", "probabilities", "parent", "late dates"])
def test_sir_on_a_graph_with_loops_matches_rejection_sampling(kind):
    rng, rate, recovery, duration, lag = np.random.default_rng(0), 1.2, 0.8, 1.0, 0.3
    chances = rng.uniform(0.3, 0.9, len(TAILS)) if kind == "probabilities" else None
    graph = Graph.from_edges(TAILS, HEADS, 5, directed=kind == "directed", probabilities=chances)
    states = np.array([HEARD, HEARD, UNKNOWN, HEARD, NOT_HEARD], np.int8)
    seen = Observation(graph, states, np.full(5, NAN), recovered=np.arange(5) == 1)
    settings = {"model": "sir", "rate": rate, "recovery": recovery, "sources": 1, "tolerance": 0}

    times, recoveries, tellers = sir_histories(graph, rate, recovery, 1_000_000, rng)
    heard, recovered = times <= duration, recoveries <= duration
    fits = heard[:, [0, 1, 3]].all(axis=1) & ~heard[:, 4]
    fits &= recovered[:, 1] & ~recovered[:, [0, 3]].any(axis=1)
    if kind == "parent":
        seen = replace(seen, parents=np.array([NO_PARENT, 3, *[NO_PARENT] * 3], np.int32))
        fits &= tellers[:, 1] == 3
    if kind == "late dates":
        seen = replace(seen, times=np.array([0, 0.5, NAN, NAN, NAN]), start=0.0, end=duration)
        records = np.floor(
            (times[:, :2] + stats.fisk(2, scale=lag).rvs((len(times), 2), rng)) / 0.5
        )
        fits &= (records == [0, 1]).all(axis=1)
    settings |= {"lag": lag} if kind == "late dates" else {"duration": duration}
    assert fits.sum() > 1000

    found = Posterior(**settings).explain(seen)
    np.testing.assert_allclose(found.first, np.mean(times[fits] == 0, axis=0), atol=0.035)
    np.testing.assert_allclose(found.prediction.scores, found.first, atol=1e-9)
    np.testing.assert_allclose(found.story.heard, heard[fits].mean(axis=0), atol=0.06)
    for node in (0, 1, 3):
        for level, time in zip((0.5, 0.05, 0.95), found.story.times[node], strict=True):
            assert np.mean(times[fits, node] < time) - 0.04 < level
            assert np.mean(times[fits, node] <= time) + 0.04 > level
        shares = np.bincount(tellers[fits, node] + 1, minlength=6) / fits.sum()
        teller = found.story.teller[node]
        assert shares[teller + 1] > shares.max() - 0.06
        if teller != NO_PARENT:
            assert found.story.teller_chance[node] == pytest.approx(shares[teller + 1], abs=0.06)


NETWORK = nx.wheel_graph(8)
NETWORK.add_edges_from([(7, 8), (8, 9)])
STRANGERS = 3.0  # a fixed curve of those who have heard, so that the model can be simulated


def model_rumor(rng, recovers):
    """Rates from their priors, then a rumor from the model of docs/posterior.md."""
    n, start, now = len(NETWORK), 1, 0
    rates = {name: np.exp(rng.normal(*PRIORS[name])) for name in RATES}
    rates["recovery"] *= recovers
    while start > now:
        start, now = np.array([0, 1]) + rng.standard_t(3, 2) / 2
    periods = rng.exponential(1 / rates["recovery"], n) if recovers else np.full(n, np.inf)
    left = 1 - rng.exponential(n / rates["sources"], n)
    outside = np.where(left > 0, -rates["decay"] * np.log(np.abs(left)), np.inf)
    outside[rng.integers(n)] = 0
    missing = rng.exponential(n / (rates["missing"] * STRANGERS), n)

    tellings = nx.DiGraph()
    tellings.add_weighted_edges_from(("", i, min(outside[i], missing[i])) for i in NETWORK)
    for tail, head in permutations(NETWORK, 2):
        chance = rates["odds"] / (1 + rates["odds"])
        if not NETWORK.has_edge(tail, head):
            ((*_, closeness),) = nx.resource_allocation_index(NETWORK, [(tail, head)])
            chance *= min(rates["closure"] * min(closeness, 1), 1) * (closeness >= 0.2)
        delay = rates["scale"] * rng.weibull(rates["shape"])
        if rng.random() < chance and delay < periods[tail]:
            tellings.add_edge(tail, head, weight=delay)
    reached = nx.single_source_dijkstra_path_length(tellings, "")
    times = start + np.array([reached[i] for i in range(n)])
    times[times > now] = np.inf
    sources = times == start + outside
    return (
        rates | {"start": start, "now": now},
        times,
        times + periods <= now,
        sources & (times <= now),
    )


class DatedClock(Clock):
    dated = True  # the same model, even for a rumor that leaves no record


def sampled(times, recovered, lag, resolution, rng, seed):
    """Priors are in spans of the records; here the span is fixed, so that they can be drawn."""
    n = len(times)
    states = np.where(rng.random(n) < 0.3, UNKNOWN, np.where(times < np.inf, HEARD, NOT_HEARD))
    records = times + stats.fisk(2, scale=lag).rvs(n, rng)
    records = np.floor(records / resolution) * resolution if resolution else records
    records[(states != HEARD) | (rng.random(n) < 0.3)] = NAN
    seen = Observation(Graph.from_networkx(NETWORK), states.astype(np.int8), records)
    seen = replace(seen, recovered=recovered)
    clock = DatedClock(records, 0.0, 1.0, resolution, False, True, None, None, 0.0, 1.0)
    problem = pose(seen, assume(Posterior().settings, {}, seen), clock, None)
    for k, name in enumerate(RATES):
        if name != "recovery" or recovered is not None:
            problem.rates[k] = (NAN, *PRIORS[name], False, 0)
    problem = replace(
        problem,
        curve=level_curve(STRANGERS),
        setting=problem.setting._replace(span=1.0, earliest_now=-np.inf),
    )
    run = run_chains(problem, 0, tolerance=0, effort=0.1, seed=seed, threads=1)
    return problem.members, [tally for own in run.tallies for tally in own]


@pytest.mark.parametrize(("resolution", "recovers"), [(0.25, False), (0.0, True)])
def test_simulation_based_calibration(resolution, recovers, monkeypatch):
    """The truth is as one more draw, so its rank among them is uniform (Talts et al., 2018)."""
    everywhere = np.ones(len(NETWORK), bool)
    monkeypatch.setattr(problem_module, "around_the_rumor", lambda seen: everywhere)
    rng, ranks, stated, happened = np.random.default_rng(0), [], [], []
    for seed in range(200):
        truth, times, recovered, sources = model_rumor(rng, recovers)
        members, tallies = sampled(
            times, recovered if recovers else None, truth["lag"], resolution, rng, seed
        )
        draws = np.concatenate([tally.draws for tally in tallies])
        values = dict(zip(RATES, draws["rates"].T, strict=True))
        values |= {"start": draws["start"], "now": draws["now"]}
        if not recovers:
            del values["recovery"]
        ranks.append({name: np.mean(drawn < truth[name]) for name, drawn in values.items()})
        count = sum(tally.counts[0] for tally in tallies)
        stated.append([sum(getattr(t, f) for t in tallies) / count for f in ("first", "source")])
        happened.append([(times == truth["start"])[members], sources[members]])

    for name in ranks[0]:
        assert stats.kstest([rank[name] for rank in ranks], "uniform").pvalue > 0.002, name
    for chances, events in zip(np.hstack(stated), np.hstack(happened), strict=True):
        for low, high in ((0, 0.1), (0.1, 0.5), (0.5, 1.01)):
            part = (low <= chances) & (chances < high)
            error = np.sqrt(np.sum(chances[part] * (1 - chances[part])))
            assert abs(events[part].sum() - chances[part].sum()) < 3.5 * error + 1
