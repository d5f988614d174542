"""How good an answer is. Sources are the positive class. A new metric is a line in `METRICS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np


@dataclass(frozen=True)
class Outcome:
    """Answers beside the truth. Nodes run along the last axis, and snapshots along any other."""

    answer: np.ndarray  # what the metric reads: a mask of the nodes named, or their scores
    sources: np.ndarray
    incomplete: np.ndarray


@dataclass(frozen=True)
class Metric:
    measure: Callable[[Outcome], np.ndarray]  # a value for each snapshot
    reads: Literal["decision", "scores"]
    label: str
    heading: str | None = None  # if it has one, it is in the tables, with an interval


def _accuracy(outcome: Outcome) -> np.ndarray:
    return (outcome.answer == outcome.sources).mean(-1)


def _precision(outcome: Outcome) -> np.ndarray:
    """Naming nobody has precision 0."""
    return (outcome.answer & outcome.sources).sum(-1) / np.maximum(outcome.answer.sum(-1), 1)


def _recall(outcome: Outcome) -> np.ndarray:
    return (outcome.answer & outcome.sources).sum(-1) / np.maximum(outcome.sources.sum(-1), 1)


def _f_score(outcome: Outcome) -> np.ndarray:
    named, sources = outcome.answer, outcome.sources
    return 2 * (named & sources).sum(-1) / np.maximum(named.sum(-1) + sources.sum(-1), 1)


def _hidden_recall(outcome: Outcome) -> np.ndarray:
    """The recall among incomplete sources, and NaN where there are none."""
    hidden = outcome.sources & outcome.incomplete
    return np.where(hidden.any(-1), _recall(Outcome(outcome.answer, hidden, hidden)), np.nan)


def _average_precision(outcome: Outcome) -> np.ndarray:
    return np.array(list(map(average_precision, outcome.answer, outcome.sources)))


METRICS = {
    "accuracy": Metric(_accuracy, "decision", "Accuracy", "Acc"),
    "precision": Metric(_precision, "decision", "Precision"),
    "recall": Metric(_recall, "decision", "Recall"),
    "f_score": Metric(_f_score, "decision", "F-score", "F"),
    "hidden_recall": Metric(_hidden_recall, "decision", "Recall of hidden sources"),
    "average_precision": Metric(_average_precision, "scores", "Average precision"),
}


def decision_metrics(
    named: np.ndarray, sources: np.ndarray, incomplete: np.ndarray
) -> dict[str, np.ndarray]:
    """The metrics that need no scores."""
    outcome = Outcome(named, sources, incomplete)
    return {name: m.measure(outcome) for name, m in METRICS.items() if m.reads == "decision"}


def average_precision(scores: np.ndarray, sources: np.ndarray) -> float:
    """The mean, over the sources, of the precision among nodes that score at least as high."""
    source_scores = np.sort(scores[sources])
    if not len(source_scores):
        return 0.0
    nodes_above = len(scores) - np.searchsorted(np.sort(scores), source_scores)
    sources_above = len(source_scores) - np.searchsorted(source_scores, source_scores)
    return float(np.mean(sources_above / nodes_above))
