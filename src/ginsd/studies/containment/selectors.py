"""Ways to choose seeds, compared when the rumor's source and the delay are known."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ginsd.artifacts import write_text
from ginsd.containment import heuristics
from ginsd.containment.campaigns import Start
from ginsd.containment.contest import Contest, draw_worlds
from ginsd.containment.evaluation import affordable_worlds, effective_count
from ginsd.containment.monte_carlo import monte_carlo_greedy, shortlist
from ginsd.containment.plan import select_seeds
from ginsd.pipeline.storage import load_graph
from ginsd.studies.containment.trials import Setup

Selector = Callable[[Contest, int, np.random.Generator], list[int]]

_PILOT_WORK = 1e8
_MOST_EXTRA = 50


def compare_selectors(
    graph: str,
    trials: str,
    setup: dict[str, Any],
    rumors: int,
    greedy: dict[str, Any],
) -> None:
    network, job = load_graph(graph), Setup(**setup)
    tables = []
    for rumor in range(rumors):
        source = job.draw_sources(network, 1, job.rng("source", rumor))
        contest = job.contest(network, Start.from_sources(network, source))
        duration, extra = survey(contest, job.rng("survey", rumor))
        steps = round(job.delay * duration)
        contest = contest.starting_from(Start.from_sources(network, source, steps))
        rows = []
        for method, select in _selectors(
            greedy["simulations"] * extra, greedy["candidates"]
        ).items():
            began = time.process_time()
            seeds = select(contest, job.k, job.rng(method, rumor))
            facts = {"method": method, "seconds": time.process_time() - began}
            rows += [facts | {"k": k, "seeds": seeds[:k]} for k in range(1, job.k + 1)]
        worlds = draw_worlds(job.rng("evaluation", rumor), job.simulations * extra)
        table = job.measure(contest, rows, worlds)
        reference = table[table["method"] == "monte-carlo"].set_index("k")["saved"]
        tables.append(table.assign(reference=table["k"].map(reference), rumor=rumor, steps=steps))
    write_text(trials, pd.concat(tables).assign(experiment="selectors").to_csv(index=False))


def survey(contest: Contest, rng: np.random.Generator) -> tuple[float, int]:
    """The rumor's duration, and how many simulations it takes to see it take off once.

    Each simulation counts by its size: most may die at once, and those need no containing.
    """
    worlds = affordable_worlds(contest, [], rng, _PILOT_WORK)
    sizes = contest.race([], worlds).reach
    duration = np.average(contest.forecast(worlds).durations, weights=sizes)
    return float(duration), min(math.ceil(len(worlds) / effective_count(sizes) - 0.5), _MOST_EXTRA)


def _selectors(simulations: int, candidates: int | None) -> dict[str, Selector]:
    def monte_carlo(contest: Contest, k: int, rng: np.random.Generator) -> list[int]:
        nodes = None if candidates is None else shortlist(contest, max(candidates, k), rng)
        return monte_carlo_greedy(contest, k, draw_worlds(rng, simulations), nodes)

    return {
        "default": select_seeds,
        "monte-carlo": monte_carlo,
        "degree": heuristics.highest_degree,
        "early-infectees": heuristics.early_infectees,
        "largest-infectees": heuristics.largest_infectees,
        "random": heuristics.random_seeds,
    }
