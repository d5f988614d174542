"""Per-snapshot scores that can be subtracted in pairs, and the uncertainty of their mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ginsd.pipeline.intervals import Estimate
from ginsd.studies.detection.results import Results
from ginsd.studies.detection.summary import by_repeat

_LEVELS = np.geomspace(1e-6, 1, 1201)  # among which a p-value is looked for


@dataclass(frozen=True)
class Scores:
    """For each dataset, an array of δ × repeats × snapshots. All δ share their cascades."""

    by_dataset: list[np.ndarray]
    trained: bool  # whether they depend on a training's seed

    def __sub__(self, other: "Scores | float") -> "Scores":
        if not isinstance(other, Scores):
            return Scores([values - other for values in self.by_dataset], self.trained)
        pairs = zip(self.by_dataset, other.by_dataset, strict=True)
        return Scores([ours - theirs for ours, theirs in pairs], self.trained or other.trained)

    def __mul__(self, factor: float) -> "Scores":
        return Scores([values * factor for values in self.by_dataset], self.trained)

    @property
    def dataset_means(self) -> np.ndarray:
        return np.array([np.nanmean(values) for values in self.by_dataset])

    @property
    def mean(self) -> float:
        return float(self.dataset_means.mean())

    def as_trained(self) -> "Scores":
        """About these very networks, and not about training them again."""
        return Scores(self.by_dataset, False)

    def estimate(self) -> Estimate:
        margin = self._margins(np.array([0.05]))[0]
        return Estimate(self.mean, self.mean - margin, self.mean + margin)

    def p_value(self) -> float:
        """The least level at which the interval leaves out 0."""
        return float(_LEVELS[self._margins(_LEVELS) < abs(self.mean)].min(initial=1))

    def _margins(self, levels: np.ndarray) -> np.ndarray:
        """Student's t over each dataset's snapshots and over the trainings, in quadrature."""
        samples = [values.mean((0, 1)) / len(self.by_dataset) for values in self.by_dataset]
        if self.trained:
            # Each trained network is one observation, so one repeat is enough to show their luck.
            samples.append(np.concatenate([np.nanmean(v, 2).ravel() for v in self.by_dataset]))
        squares = np.zeros(len(levels))
        for sample in (sample[~np.isnan(sample)] for sample in samples):
            if len(sample) < 2:
                return np.full(len(levels), np.inf)
            quantiles = stdtrit(len(sample) - 1, 1 - levels / 2)
            squares += quantiles**2 * sample.var(ddof=1) / len(sample)
        return np.sqrt(squares)


class Snapshots:
    """The per-snapshot metrics of the main scenario."""

    def __init__(self, results: Results) -> None:
        self.results, self.datasets = results, results.values("dataset")
        self.deltas, self.headline = sorted(results.values("delta")), results.headline_deltas()
        # A method that could not run on every dataset cannot be paired on all.
        counts = results.rows.groupby("method")["dataset"].nunique()
        self.methods = [m for m in results.values("method") if counts[m] == len(self.datasets)]
        self._groups = results.rows.groupby(["dataset", "delta", "method", "decision"])

    def __call__(
        self, method: str, metric: str, decision: str = "own", deltas: Sequence[float] = ()
    ) -> Scores:
        def cell(dataset: str, delta: float) -> np.ndarray:
            return by_repeat(self._groups.get_group((dataset, delta, method, decision)), metric)

        levels = deltas or self.headline
        arrays = [np.array([cell(dataset, delta) for delta in levels]) for dataset in self.datasets]
        return Scores(arrays, self.results.methods[method]["random"])

    def levels(self) -> str:
        return "δ = " + " and ".join(f"{delta:g}" for delta in self.headline)
