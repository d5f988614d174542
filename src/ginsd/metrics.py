"""How good an answer is. Sources are the positive class. A new metric is a line in `METRICS`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from ginsd import ranking


@dataclass(frozen=True)
class Outcome:
    """Answers beside the truth. Nodes run along the last axis, and snapshots along any other."""

    answer: np.ndarray  # what the metric reads: a mask of the nodes named, or their scores
    sources: np.ndarray
    incomplete: np.ndarray
    hops: np.ndarray | None = None  # to the nearest source


@dataclass(frozen=True)
class Metric:
    measure: Callable[[Outcome], np.ndarray]  # a value for each snapshot; NaN where it has none
    reads: Literal["decision", "scores", "probabilities"]  # the last: scores that are chances
    label: str
    lower_is_better: bool = False
    most: float = 1.0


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


def _hidden_average_precision(outcome: Outcome) -> np.ndarray:
    rows = zip(outcome.answer, outcome.sources, outcome.incomplete, strict=True)
    return np.array(
        [
            ranking.average_precision(scores[hidden], sources[hidden])
            if sources[hidden].any()
            else np.nan
            for scores, sources, hidden in rows
        ]
    )


def _error_distance(outcome: Outcome) -> np.ndarray:
    assert outcome.hops is not None
    return np.array(list(map(ranking.error_distance, outcome.answer, outcome.hops)))


def _in_set(chances: np.ndarray, sources: np.ndarray) -> float:
    return ranking.credible_set(chances.astype(np.float64))[sources].mean()


def _each(measure: Callable[..., float], **settings: int) -> Callable[[Outcome], np.ndarray]:
    """From a measure of one snapshot's scores and sources."""
    one = partial(measure, **settings)
    return lambda outcome: np.array(list(map(one, outcome.answer, outcome.sources)))


METRICS = {
    "accuracy": Metric(_accuracy, "decision", "Accuracy"),
    "precision": Metric(_precision, "decision", "Precision"),
    "recall": Metric(_recall, "decision", "Recall"),
    "f_score": Metric(_f_score, "decision", "F-score"),
    "hidden_recall": Metric(_hidden_recall, "decision", "Recall of hidden sources"),
    "average_precision": Metric(_each(ranking.average_precision), "scores", "Average precision"),
    "auc": Metric(_each(ranking.area_under_roc), "scores", "AUC"),
    "top_1": Metric(_each(ranking.top_k, k=1), "scores", "Top-1 accuracy"),
    "top_5": Metric(_each(ranking.top_k, k=5), "scores", "Top-5 accuracy"),
    "reciprocal_rank": Metric(_each(ranking.reciprocal_rank), "scores", "Reciprocal rank"),
    "error_distance": Metric(_error_distance, "scores", "Error distance", True, np.inf),
    "hidden_average_precision": Metric(
        _hidden_average_precision, "scores", "Average precision among incomplete nodes"
    ),
    "top_5_drawn": Metric(
        _each(ranking.top_k_with_replacement, k=5),
        "scores",
        "Top-5 accuracy with ties drawn with replacement",
    ),
    "in_set": Metric(_each(_in_set), "probabilities", "Share of sources in the 90% set"),
}


def decision_metrics(
    named: np.ndarray, sources: np.ndarray, incomplete: np.ndarray
) -> dict[str, np.ndarray]:
    """The metrics that need no scores."""
    outcome = Outcome(named, sources, incomplete)
    return {name: m.measure(outcome) for name, m in METRICS.items() if m.reads == "decision"}
