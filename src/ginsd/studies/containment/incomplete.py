"""Ways to plan when only some nodes' states are known, compared with knowing them all."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ginsd.artifacts import write_text
from ginsd.containment.campaigns import Start
from ginsd.containment.contest import draw_worlds
from ginsd.containment.plan import select_seeds
from ginsd.containment.prediction import ACTIVE, INACTIVE, NEWLY_ACTIVE, UNSEEN, predict_state
from ginsd.detection.posterior.detector import Posterior
from ginsd.diffusion.spread import spread
from ginsd.graph import Graph
from ginsd.metrics import decision_metrics
from ginsd.observation import HEARD, NOT_HEARD, UNKNOWN, Cascade, Observation
from ginsd.pipeline.storage import load_graph
from ginsd.studies.containment.trials import Setup

_DRAWS = 200


def compare_planners(
    graph: str, trials: str, setup: dict[str, Any], p_known: list[float], rumors: int, effort: float
) -> None:
    network, job = load_graph(graph), Setup(**setup)
    tables = []
    for rumor in range(rumors):
        cascade = draw_rumor(network, job, job.rng("cascade", rumor))
        steps = round(job.delay * cascade.end)
        truth = np.select(
            [cascade.times < steps, cascade.times == steps], [ACTIVE, NEWLY_ACTIVE], INACTIVE
        )
        start = Start.from_state(truth != INACTIVE, truth == NEWLY_ACTIVE)
        contest = job.contest(network, start)
        informed = select_seeds(contest, job.k, job.rng("full-information", rumor), effort)
        rows: list[dict[str, Any]] = [
            {"method": "full-information", "p_known": 1, "seeds": informed}
        ]
        # One draw for each node, so that what is known at one level is known at the next.
        secrecy = job.rng("mask", rumor).random(network.n_nodes)
        for level in p_known:
            seen = np.where(secrecy < level, truth, UNSEEN)
            planners = _planners(network, seen, int(start.taken.sum()), job.rumor_p(network))
            for method, guess in planners.items():
                rng, began = job.rng(method, rumor, level), time.process_time()
                guessed = guess(rng)
                seeds = select_seeds(contest.starting_from(guessed), job.k, rng, effort)
                facts = {"method": method, "p_known": level, "seconds": time.process_time() - began}
                rows.append(facts | {"seeds": seeds} | _scores(guessed, start))
        worlds = draw_worlds(job.rng("continuation", rumor), job.simulations)
        table = job.measure(contest, rows, worlds)
        tables.append(table.assign(reference=table["saved"][0], k=job.k, rumor=rumor, steps=steps))
    write_text(trials, pd.concat(tables).assign(experiment="incomplete").to_csv(index=False))


def draw_rumor(graph: Graph, job: Setup, rng: np.random.Generator) -> Cascade:
    """One of many cascades, in proportion to its size: the rumor that a typical listener hears."""
    chosen, total = None, 0
    for source in job.draw_sources(graph, _DRAWS, rng):
        cascade = spread(graph, [source], job.rumor_p(graph), rng)
        size = int(cascade.infected.sum())
        total += size
        if rng.random() < size / total:
            chosen = cascade
    assert chosen is not None  # the first draw is always kept
    return chosen


def _planners(
    graph: Graph, seen: np.ndarray, n_active: int, p: float | None
) -> dict[str, Callable[[np.random.Generator], Start]]:
    """All get the visible states and no times. Only PHCA is told how many are active."""

    def posterior(rng: np.random.Generator) -> Start:
        states = np.select([seen == UNSEEN, seen == INACTIVE], [UNKNOWN, NOT_HEARD], HEARD)
        observation = Observation(graph, states.astype(np.int8), np.full(graph.n_nodes, np.nan))
        seed = int(rng.integers(2**32))
        # A quarter of the usual effort: the default grid draws 480 times.
        detector = Posterior(p=p, effort=0.25, threads=1)
        draws = detector.draw(observation, seen == NEWLY_ACTIVE, seed)
        return Start.from_draws(draws.spent, draws.p)

    return {
        "phca-bfs": lambda rng: predict_state(graph, seen, n_active, "bfs", rng),
        "phca-random": lambda rng: predict_state(graph, seen, n_active, "random", rng),
        "posterior": posterior,
    }


def _scores(guess: Start, truth: Start) -> dict[str, float]:
    """Of the active nodes and of the newly active, taking each node's likelier answer."""
    scores: dict[str, float] = {}
    for prefix, predicted, actual in (
        ("", guess.earlier + guess.newly > 0.5, truth.taken),
        ("newly_", guess.newly > 0.5, truth.newly == 1),
    ):
        found = decision_metrics(predicted, actual, np.zeros_like(actual))
        scores |= {
            prefix + name: float(found[name]) for name in ("accuracy", "precision", "recall")
        }
    return scores
