"""A verdict on each of the GIN-SD paper's six claims, from paired differences."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ginsd.artifacts import write_text
from ginsd.pipeline.intervals import Estimate, estimate, pool, worst_verdict
from ginsd.pipeline.tables import Table, markdown_text
from ginsd.studies.detection.results import Results
from ginsd.studies.detection.summary import by_repeat

CLEAR_MARGIN = 0.02  # of F-score: a loss above it is "clear", and one below it "little"
GOOD_ACCURACY, LOW_F_SCORE = 0.8, 0.5
USE_PROPAGATION, CLAIMED_GAIN = ("ivgd", "sl-vae"), 0.05  # the least that the paper reports

_INTRODUCTION = f"""# The papers' claims, tested

## GIN-SD (Cheng et al., AAAI 2024)

Differences are paired snapshot by snapshot, then averaged over the datasets; brackets hold 95%
intervals. Verdicts use each method's `own` decision, as the paper does. A claim holds if the
intervals bear it out, fails if they contradict it, and is otherwise undecided. The paper puts no
number on its words, so these are ours: a loss is "clear" above {CLEAR_MARGIN} in F-score and
"little" below it, accuracy is "good" above {GOOD_ACCURACY}, and an F-score "low"
below {LOW_F_SCORE}. The intervals cover the luck of training only if `repeats` is above 1, and
under `own` that luck is large.

"""
_NOT_TESTED = "**Not tested**: the config lacks the methods or the levels of δ that it needs.\n"


class Snapshots:
    """Per-snapshot metrics of the main scenario, as matrices of repeats × snapshots."""

    def __init__(self, results: Results) -> None:
        self.results, self.datasets = results, results.values("dataset")
        self.methods, self.deltas = results.values("method"), sorted(results.values("delta"))
        self.baselines = results.of_kind("baseline").values("method")
        self.headline = results.headline_deltas()
        self._groups = results.rows.groupby(["dataset", "delta", "method", "decision"])

    def __call__(
        self, method: str, metric: str, decision: str = "own", deltas: Sequence[float] = ()
    ) -> list[np.ndarray]:
        """A matrix for each dataset, averaged over `deltas`, which share their cascades."""
        return [
            np.mean(
                [
                    by_repeat(self._groups.get_group((dataset, delta, method, decision)), metric)
                    for delta in deltas or self.headline
                ],
                axis=0,
            )
            for dataset in self.datasets
        ]

    def lead(self, other: str, metric: str, decision: str = "own") -> list[np.ndarray]:
        """GIN-SD's score less that of `other`."""
        return _minus(self("gin-sd", metric, decision), self(other, metric, decision))

    def fall(self, method: str, metric: str) -> list[np.ndarray]:
        ends = (self(method, metric, deltas=[self.deltas[end]]) for end in (0, -1))
        return _minus(*ends)

    def levels(self) -> str:
        return "δ = " + " and ".join(f"{delta:g}" for delta in self.headline)


def detection_claims(
    snapshots: list[str], claims: str, methods: list[dict[str, Any]], scenario: str
) -> None:
    data = Snapshots(Results.load(snapshots, methods).where(scenario=scenario))
    sections: dict[str, Callable[[Snapshots], str]] = {
        "GIN-SD beats every baseline": _beats_baselines,
        "Baselines pair good accuracy with a low F-score": _accuracy_hides_f_score,
        "As δ grows every method falls, GIN-SD least": _falls_least,
        "Dropping the PEM hurts clearly": lambda d: _ablations(d, ["no-pem", "state-only"], 1),
        "Dropping the class balance hurts clearly": lambda d: _ablations(d, ["no-balance"], 1),
        "Dropping the AFM hurts little": lambda d: _ablations(d, ["no-afm"], -1),
    }
    parts = [_INTRODUCTION + f"Scenario: `{scenario}`. Datasets: `{'`, `'.join(data.datasets)}`.\n"]
    for number, (claim, judge) in enumerate(sections.items(), 1):
        parts.append(f"### {number}. {claim}\n\n{judge(data)}")
    write_text(claims, "\n".join(parts))


def _beats_baselines(data: Snapshots) -> str:
    if "gin-sd" not in data.methods or not data.baselines:
        return _NOT_TESTED
    rows, accuracies, f_scores = [], {}, {}
    for name in data.baselines + [m for m in ("earliest", "posterior") if m in data.methods]:
        label = data.results.marked_label(name)
        accuracy, f_score = (_pooled(data.lead(name, metric)) for metric in ("accuracy", "f_score"))
        relative = accuracy.mean / _pooled(data(name, "accuracy")).mean
        wins = sum(estimate(lead).low > 0 for lead in data.lead(name, "f_score"))
        tuned = _pooled(data.lead(name, "f_score", "tuned"))
        if name in data.baselines:
            accuracies[label], f_scores[label] = accuracy, f_score
        else:
            label += " (not in the paper)"
        counted = f"{wins} of {len(data.datasets)}"
        rows.append([label, str(accuracy), f"{relative:+.1%}", str(f_score), counted, str(tuned)])
    caption = (
        f"GIN-SD's lead at {data.levels()}. The paper reports about 32% over baselines that ignore "
        "propagation, and 5-18% in accuracy over those that use it (IVGD and SL-VAE). Of the "
        "baselines only GCSSI sees times, which give most of the answer away."
    )
    header = ["Over", "Accuracy", "Relative", "F-score", "Datasets won in F", "F-score, tuned"]
    verdicts = f"In F-score: {_verdict(f_scores)} In accuracy: {_verdict(accuracies)}"
    if beyond := {
        data.results.label(name): _pooled(
            _minus(
                data("gin-sd", "accuracy"), [(1 + CLAIMED_GAIN) * v for v in data(name, "accuracy")]
            )
        )
        for name in data.baselines
        if name in USE_PROPAGATION
    }:
        verdicts += (
            f" By at least {CLAIMED_GAIN:.0%} in accuracy over those that use propagation: "
            + _verdict(beyond)
        )
    return f"{verdicts}\n\n{Table(caption, header, rows).markdown()}"


def _accuracy_hides_f_score(data: Snapshots) -> str:
    if not data.baselines:
        return _NOT_TESTED
    rows, good, low = [], {}, {}
    for name in data.baselines:
        label = data.results.marked_label(name)
        accuracy, f_score = data(name, "accuracy"), data(name, "f_score")
        good[label] = _pooled([values - GOOD_ACCURACY for values in accuracy])
        low[label] = _pooled([LOW_F_SCORE - values for values in f_score])
        cells = (accuracy, f_score, _minus(accuracy, f_score))
        rows.append([label, *(str(_pooled(values)) for values in cells)])
    caption = (
        f"At {data.levels()}. We train SIGN, GCSSI and ResGCN with a balanced loss, which gives up "
        "accuracy for F-score."
    )
    table = Table(caption, ["Baseline", "Accuracy", "F-score", "Difference"], rows)
    return f"Good accuracy: {_verdict(good)} Low F-score: {_verdict(low)}\n\n{table.markdown()}"


def _falls_least(data: Snapshots) -> str:
    if "gin-sd" not in data.methods or not data.baselines or len(data.deltas) < 2:
        return _NOT_TESTED
    rows, falls, beyond = [], {}, {}
    for name in ["gin-sd", *data.baselines]:
        label, fall = data.results.marked_label(name), data.fall(name, "f_score")
        falls[label] = _pooled(fall)
        if name != "gin-sd":
            beyond[label] = _pooled(_minus(fall, data.fall("gin-sd", "f_score")))
        accuracy = _pooled(data.fall(name, "accuracy"))
        rows.append([label, str(falls[label]), str(beyond.get(label, "")), str(accuracy)])
    caption = f"The fall from δ = {data.deltas[0]:g} to {data.deltas[-1]:g}."
    table = Table(caption, ["Method", "F-score", "Beyond GIN-SD's", "Accuracy"], rows)
    verdicts = f"Every F-score falls: {_verdict(falls)} GIN-SD's falls least: {_verdict(beyond)}"
    return f"{verdicts}\n\n{table.markdown()}"


def _ablations(data: Snapshots, names: list[str], direction: int) -> str:
    """`direction` is 1 if the claim puts the loss above the margin, and -1 if below."""
    names = [name for name in names if name in data.methods]
    if "gin-sd" not in data.methods or not names:
        return _NOT_TESTED
    rows, verdicts = [], []
    for name in names:
        for decision in ("own", "tuned"):
            loss = data.lead(name, "f_score", decision)
            verdict = _verdict({"": _pooled([direction * (v - CLEAR_MARGIN) for v in loss])})
            accuracy = _pooled(data.lead(name, "accuracy", decision))
            rows.append([name, decision, str(_pooled(loss)), str(accuracy), verdict.strip("*.")])
            if decision == "own":
                verdicts.append(f"As `{name}`: {verdict}")
    header = ["Ablation", "Decision", "F-score", "Accuracy", "Verdict"]
    table = Table(f"GIN-SD's lead at {data.levels()}.", header, rows, names=2)
    return f"{' '.join(verdicts)}\n\n{table.markdown()}"


def _verdict(margins: dict[str, Estimate]) -> str:
    """The claim is that every margin is above zero."""
    # A margin of exactly zero, as between two methods that both name nobody, is not above it.
    verdicts = {name: margin.verdict(above=1e-12) for name, margin in margins.items()}
    word = worst_verdict(verdicts.values())
    names = [name for name in verdicts if verdicts[name] == word != "holds"]
    return f"**{word}**" + (f" ({markdown_text(', '.join(names))})." if any(names) else ".")


def _minus(first: list[np.ndarray], second: list[np.ndarray]) -> list[np.ndarray]:
    return [a - b for a, b in zip(first, second, strict=True)]


def _pooled(matrices: list[np.ndarray]) -> Estimate:
    return pool([estimate(matrix) for matrix in matrices])
