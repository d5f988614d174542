"""Where each method ranks the true first user."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ginsd.artifacts import write_text
from ginsd.detection.posterior.detector import Posterior
from ginsd.diffusion.masks import observe
from ginsd.graph import Graph
from ginsd.observation import NO_PARENT, Cascade, Observation
from ginsd.pipeline.storage import load_graph
from ginsd.ranking import reciprocal_rank, top_k
from ginsd.seeds import named_rng
from ginsd.studies.observed.records import Record, load_records


def sighting(graph: Graph, record: Record, delta: float, rng: np.random.Generator) -> Observation:
    """What is seen of a cascade. Its start is not given, and time counts from the first seen."""
    times = np.full(graph.n_nodes, np.inf)
    times[record.users] = record.times
    truth = Cascade(times, np.full(graph.n_nodes, NO_PARENT), record.times.max())
    seen = observe(graph, truth, delta, rng)
    origin = np.nanmin(seen.times, initial=np.inf)
    return replace(seen, times=seen.times - origin, start=None, end=None)


def rule_scores(seen: Observation) -> dict[str, np.ndarray]:
    """Each rule ranks those seen to have heard above the incomplete nodes."""
    degrees = seen.graph.undirected.degrees
    return {
        "earliest": np.where(seen.heard, -seen.times, -np.inf),
        "degree": degrees + seen.heard * (degrees.max() + 1.0),
        "random": seen.heard.astype(np.float64),
    }


def rank_metrics(scores: np.ndarray, candidates: np.ndarray, first: int) -> dict[str, float]:
    """Among the candidates."""
    scores, source = scores[candidates], np.flatnonzero(candidates) == first
    tops = {f"top_{k}": top_k(scores, source, k) for k in (1, 5)}
    return tops | {"reciprocal_rank": reciprocal_rank(scores, source)}


def rank_first_users(
    graph: str,
    cascades: str,
    ranks: str,
    dataset: str,
    delta: float,
    seed: int,
    sample: dict[str, int | None],
    parameters: dict[str, Any],
) -> None:
    network, records, detector = load_graph(graph), load_records(cascades), Posterior(**parameters)
    chosen = named_rng(seed, dataset, "sample").permutation(len(records))[: sample["max_cascades"]]
    rows = []
    for i in sorted(chosen.tolist()):
        seen = sighting(network, records[i], delta, named_rng(seed, dataset, "mask", i))
        first = records[i].users[0]
        facts = {"dataset": dataset, "delta": delta, "cascade": i, "hidden": seen.incomplete[first]}
        methods = {"posterior": detector.explain(seen).first, **rule_scores(seen)}
        for method, scores in methods.items():
            rows.append({**facts, "method": method, **rank_metrics(scores, seen.candidates, first)})
    write_text(ranks, pd.DataFrame(rows).to_csv(index=False, float_format="%.6g"))
