"""What a ranking of one snapshot's nodes says of its sources.

Ties are broken in every way with equal chance, so that node numbers play no part.
"""

import numpy as np

SET_CHANCE = 0.9


def average_precision(scores: np.ndarray, sources: np.ndarray) -> float:
    """The mean, over the sources, of the precision among nodes that score at least as high."""
    source_scores = np.sort(scores[sources])
    if not len(source_scores):
        return 0.0
    nodes_above = len(scores) - np.searchsorted(np.sort(scores), source_scores)
    sources_above = len(source_scores) - np.searchsorted(source_scores, source_scores)
    return float(np.mean(sources_above / nodes_above))


def area_under_roc(scores: np.ndarray, sources: np.ndarray) -> float:
    """The chance that a source ranks above a node that is none."""
    others, own = np.sort(scores[~sources]), scores[sources]
    below = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
    return float(below.mean() / (2 * len(others))) if len(others) else np.nan


def top_k(scores: np.ndarray, sources: np.ndarray, k: int) -> float:
    """The chance that a source is among the first k."""
    ranks, chances = _best_rank(scores, sources)
    return float(chances[ranks <= k].sum())


def top_k_with_replacement(scores: np.ndarray, sources: np.ndarray, k: int) -> float:
    """The same, if a tie for the last places is settled by draws with replacement."""
    above, tied, tied_sources = _best_tie(scores, sources)
    return 1.0 if above + tied <= k else 1 - (1 - tied_sources / tied) ** max(k - above, 0)


def reciprocal_rank(scores: np.ndarray, sources: np.ndarray) -> float:
    ranks, chances = _best_rank(scores, sources)
    return float(chances @ (1 / ranks))


def error_distance(scores: np.ndarray, hops: np.ndarray) -> float:
    """The mean of `hops`, to the nearest source, over as many top nodes as there are sources."""
    k = np.count_nonzero(hops == 0)
    cut = np.partition(scores, -k)[-k]
    above = hops[scores > cut]
    return float((above.sum() + (k - len(above)) * hops[scores == cut].mean()) / k)


def credible_set(chances: np.ndarray) -> np.ndarray:
    """The fewest nodes that hold SET_CHANCE of the total."""
    order = np.argsort(-chances, kind="stable")
    before = np.cumsum(chances[order]) - chances[order]
    chosen = np.zeros(len(chances), bool)
    chosen[order] = before < SET_CHANCE * chances.sum() - 1e-9
    return chosen


def _best_tie(scores: np.ndarray, sources: np.ndarray) -> tuple[int, int, int]:
    """How many nodes beat the best source, how many are level with it, and how many sources are."""
    best = scores[sources].max()
    tied = scores == best
    return int((scores > best).sum()), int(tied.sum()), int((tied & sources).sum())


def _best_rank(scores: np.ndarray, sources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranks that the best source may have, and the chance of each."""
    above, tied, tied_sources = _best_tie(scores, sources)
    passed = np.arange(tied - tied_sources + 1)
    hazard = tied_sources / (tied - passed)
    return above + 1 + passed, hazard * np.append(1, np.cumprod(1 - hazard[:-1]))
