"""A proven share of the best possible saving, after OPIM-C (Tang et al., SIGMOD 2018).

Worlds that played no part in choosing the seeds bound their saving from below, and that of the best
k seeds from above. Targets that share a world are not independent, so a world is one observation.
"""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ginsd.containment.contest import Contest, draw_worlds
from ginsd.containment.evaluation import PILOT_WORLDS, affordable_worlds
from ginsd.containment.reverse_greedy import affordable_words

GREEDY_RATIO = 1 - 1 / math.e
FIRST_WORLDS, MAX_WORLDS, MAX_WORK = 256, 2**21, 6e9
_MAX_PREFIXES = 12
_NEARLY_ALL = 0.9


class Certificate(NamedTuple):
    ratio: float  # proven, except with the chance of failure that was allowed
    estimate: float  # what the same samples give with no margin for chance


def certify(
    contest: Contest,
    seeds: Sequence[int],
    k: int,
    rng: np.random.Generator,
    target: float,
    failure: float,
) -> Certificate | None:
    """Double the worlds until the ratio reaches `target` or a limit is met. Needs submodularity.

    None if, within the limits, even the best seeds could not be proven to reach half the target.
    """
    most = int(contest.exposed.sum())
    worlds = affordable_worlds(contest, [seeds], rng, MAX_WORK / 200, fewest=PILOT_WORLDS)
    work_before = contest.work
    pilot = contest.race([seeds], worlds)
    affordable = min(MAX_WORLDS, MAX_WORK * len(worlds) / (contest.work - work_before))
    share = pilot.saved.mean() / most
    if _proven_ratio(share, share, math.log(1 / failure) / affordable) < target / 2:
        return None
    # Where the seeds save nearly all who are at risk, that number is bound enough, and is cheaper.
    nearly_all = pilot.saved.sum() > _NEARLY_ALL * pilot.at_risk.sum()
    totals = _Totals(
        contest, seeds, k, words=0 if nearly_all else affordable_words(contest, [], rng)
    )
    first = math.ceil(min(FIRST_WORLDS, affordable / 8))
    work_limit, n_worlds = contest.work + MAX_WORK, 0
    for look in itertools.count(1):
        worlds, work_before = draw_worlds(rng, n_worlds or first), contest.work
        totals.add(worlds)
        n_worlds += len(worlds)
        # These shares of `failure`, for two bounds at each look, sum to at most 1.
        surprise = math.log(2 * look * (look + 1) / failure) / n_worlds
        saved, best = totals.saved / (most * n_worlds), totals.best() / (most * n_worlds)
        ratio = _proven_ratio(saved, best, surprise)
        next_work = contest.work + 2 * (contest.work - work_before)
        if ratio >= target or n_worlds >= MAX_WORLDS or next_work > work_limit:
            break
    return Certificate(float(ratio), float(saved / best) if best else 1.0)


def _proven_ratio(saved: float, best: float, surprise: float) -> float:
    return mean_bound(saved, surprise, 0.0) / mean_bound(best, surprise, 1.0)


def mean_bound(mean: float, surprise: float, towards: float) -> float:
    """Hoeffding's relative-entropy bound on the true mean of N independent values in [0, 1].

    It lies towards 0 or 1 from their `mean`, and fails with a chance of exp(-N × surprise) at most.
    """
    inside, outside = mean, towards
    while abs(outside - inside) > 1e-14:
        middle = (inside + outside) / 2
        pairs = ((mean, middle), (1 - mean, 1 - middle))
        if sum(a * math.log(a / b) for a, b in pairs if a > 0) > surprise:
            outside = middle
        else:
            inside = middle
    return outside


class _Totals:
    """Sums over worlds. No sample is kept, so memory does not grow."""

    def __init__(self, contest: Contest, seeds: Sequence[int], k: int, words: int) -> None:
        """With no `words` of targets, the only bound is the number at risk."""
        self.contest, self.seeds, self.k, self.words = contest, seeds, k, words
        self.saved = self.at_risk = 0.0
        sizes = np.unique(np.linspace(0, len(seeds), _MAX_PREFIXES).round().astype(int))
        self.prefix_saved = dict.fromkeys(sizes.tolist(), 0.0)
        self.prefix_gains: dict[int, np.ndarray] = {}

    def add(self, worlds: np.ndarray) -> None:
        if not self.words:
            outcomes = self.contest.race([self.seeds], worlds)
            self.saved += outcomes.saved.sum()
            self.at_risk += outcomes.at_risk.sum()
            return
        if not self.prefix_gains:
            n_nodes = self.contest.graph.n_nodes
            self.prefix_gains = {size: np.zeros(n_nodes) for size in self.prefix_saved}
        for samples in self.contest.reverse_samples([], worlds, self.words):
            covered = samples.no_targets()
            for size in range(len(self.seeds) + 1):
                if size:
                    covered |= samples.saved_by(self.seeds[size - 1])
                if size in self.prefix_saved:
                    self.prefix_saved[size] += samples.worth(covered).sum()
                    samples.add_gains(self.prefix_gains[size], ~covered)
            self.saved += samples.worth(covered).sum()
            self.at_risk += samples.unsaved.sum()

    def best(self) -> float:
        """No k seeds save more than any set does plus the k largest single additions to it."""
        bounds = [
            self.prefix_saved[size] + np.sort(gains[self.contest.eligible])[-self.k :].sum()
            for size, gains in self.prefix_gains.items()
        ]
        return min([self.at_risk, *bounds])
