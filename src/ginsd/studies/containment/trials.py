"""What the two experiments share: a job's settings, its sources, and the rows that it stores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ginsd.containment.campaigns import Campaigns, Model, Start
from ginsd.containment.contest import Contest
from ginsd.graph import Graph
from ginsd.seeds import named_rng


@dataclass(frozen=True)
class Setup:
    seed: int
    dataset: str
    sources: str  # "degree" or "random"
    model: Model
    delay: float  # a share of the rumor's duration
    k: int
    p: float
    p_limiting: float
    simulations: int

    def rng(self, *names: str | int | float) -> np.random.Generator:
        """The same for each model and delay, so that those are compared on the same rumors."""
        return named_rng(self.seed, self.dataset, "containment", self.sources, *names)

    def rumor_p(self, graph: Graph) -> float | None:
        return self.p if graph.probabilities is None else None

    def contest(self, graph: Graph, start: Start) -> Contest:
        """On one thread, as Snakemake gives the other cores to other jobs."""
        campaigns = Campaigns(self.model, self.rumor_p(graph), self.p_limiting)
        return Contest(graph, campaigns, start, threads=1)

    def draw_sources(self, graph: Graph, count: int, rng: np.random.Generator) -> np.ndarray:
        """Never a node that has nobody to tell."""
        nodes = graph.tails if self.sources == "degree" else np.flatnonzero(graph.degrees)
        return rng.choice(nodes, count)

    def measure(
        self, contest: Contest, trials: Sequence[Mapping[str, Any]], worlds: np.ndarray
    ) -> pd.DataFrame:
        """A row for each trial, with what its `seeds` save. All run in the same `worlds`."""
        outcomes = contest.race([trial["seeds"] for trial in trials], worlds)
        rows = pd.DataFrame(trials).drop(columns="seeds")
        rows["saved"] = outcomes.saved.mean(axis=0)
        rows["reach"] = outcomes.reach.mean()
        # Of these two means, so that they add over rumors.
        rows["saved_variance"] = outcomes.saved.var(axis=0, ddof=1) / len(worlds)
        rows["reach_variance"] = outcomes.reach.var(ddof=1) / len(worlds)
        rows["covariance"] = [
            np.cov(s, outcomes.reach)[0, 1] / len(worlds) for s in outcomes.saved.T
        ]
        case = {name: getattr(self, name) for name in ("dataset", "sources", "model", "delay")}
        return rows.assign(**case, simulations=len(worlds))
