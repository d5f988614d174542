"""A verdict on each of the GIN-SD paper's six claims, from paired differences."""

from collections.abc import Callable
from itertools import product
from typing import Any

from ginsd.artifacts import write_text
from ginsd.pipeline.intervals import worst_verdict
from ginsd.pipeline.tables import Table, markdown_text
from ginsd.studies.detection.pairs import Scores, Snapshots
from ginsd.studies.detection.results import DECISIONS, Methods, Results

CLEAR_MARGIN = 0.02  # of F-score: a loss above it is "clear", and one below it "little"
GOOD_ACCURACY, LOW_F_SCORE = 0.8, 0.5
USE_PROPAGATION, CLAIMED_GAIN = ("ivgd", "sl-vae"), 0.05  # the least that the paper reports
FEW_TRAININGS = 5
BEYOND_THE_PAPER = ("resgcn-timed", "earliest", "posterior")  # they see times too

_INTRODUCTION = f"""# The papers' claims, tested

## GIN-SD (Cheng et al., AAAI 2024)

Differences are paired snapshot by snapshot, then averaged over the datasets; brackets hold 95%
intervals. Those take in the luck of training, as each trained network counts as one observation.
Verdicts use each method's `own` decision, as the paper does. A claim holds if the intervals bear
it out, fails if they contradict it, and is otherwise undecided. The paper puts no number on its
words, so these are ours: a loss is "clear" above {CLEAR_MARGIN} in F-score and "little" below it,
accuracy is "good" above {GOOD_ACCURACY}, and an F-score "low" below {LOW_F_SCORE}.

"""
_NOT_TESTED = "**Not tested**: the config lacks the methods or the levels of δ that it needs.\n"


def detection_claims(
    snapshots: list[str], claims: str, methods: Methods, focus: dict[str, Any]
) -> None:
    data = Snapshots(Results.load(snapshots, methods, focus))
    sections: dict[str, Callable[[Snapshots], str]] = {
        "GIN-SD beats every baseline": _beats_baselines,
        "Baselines pair good accuracy with a low F-score": _accuracy_hides_f_score,
        "As δ grows every method falls, GIN-SD least": _falls_least,
        "Dropping the PEM hurts clearly": _ablations(1, "no-pem", "state-only"),
        "Dropping the class balance hurts clearly": _ablations(1, "no-balance"),
        "Dropping the AFM hurts little": _ablations(-1, "no-afm", "no-graph", "mean-only"),
    }
    setting = [focus["scenario"], *(f"{key} = {value}" for key, value in focus["point"].items())]
    scope = f"Scenario: {markdown_text(', '.join(setting))}. "
    scope += f"Datasets: `{'`, `'.join(data.datasets)}`. "
    trainings = len(data.datasets) * len(data.headline) * len(data.results.values("repeat"))
    scope += f"Trainings of each network at {data.levels()}: {trainings}."
    scope += " So few decide little; raise `repeats`." * (trainings < FEW_TRAININGS)
    parts = [f"{_INTRODUCTION}{scope}\n"]
    for number, (claim, judge) in enumerate(sections.items(), 1):
        parts.append(f"### {number}. {claim}\n\n{judge(data)}")
    write_text(claims, "\n".join(parts))


def _beats_baselines(data: Snapshots) -> str:
    baselines = _baselines(data)
    if "gin-sd" not in data.methods or not baselines:
        return _NOT_TESTED
    rows, accuracies, f_scores, beyond = [], {}, {}, {}
    for name in baselines + [m for m in BEYOND_THE_PAPER if m in data.methods]:
        label, theirs = data.results.marked_label(name), data(name, "accuracy")
        accuracy, f_score = _lead(data, name, "accuracy"), _lead(data, name, "f_score")
        if name in baselines:
            accuracies[label], f_scores[label] = accuracy, f_score
        else:
            label += " (not in the paper)"
        if name in USE_PROPAGATION:
            beyond[label] = accuracy - theirs * CLAIMED_GAIN
        ahead = f"{sum(f_score.dataset_means > 0)} of {len(data.datasets)}"
        relative, tuned = accuracy.mean / theirs.mean, _lead(data, name, "f_score", "tuned")
        rows.append(
            [label, _text(accuracy), f"{relative:+.1%}", _text(f_score), ahead, _text(tuned)]
        )
    caption = (
        f"GIN-SD's lead at {data.levels()}. The paper reports about 32% over baselines that ignore "
        "propagation, and 5-18% in accuracy over those that use it (IVGD and SL-VAE). Of the "
        "baselines only GCSSI sees times, which give most of the answer away."
    )
    header = ["Over", "Accuracy", "Relative", "F-score", "Datasets ahead in F", "F-score, tuned"]
    verdicts = f"In F-score: {_verdict(f_scores)} In accuracy: {_verdict(accuracies)}"
    if beyond:
        verdicts += f" By at least {CLAIMED_GAIN:.0%} in accuracy over those that use propagation: "
        verdicts += _verdict(beyond)
    return f"{verdicts}\n\n{Table(caption, header, rows).markdown()}"


def _accuracy_hides_f_score(data: Snapshots) -> str:
    if not _baselines(data):
        return _NOT_TESTED
    rows, good, low = [], {}, {}
    for name in _baselines(data):
        label = data.results.marked_label(name)
        accuracy, f_score = data(name, "accuracy"), data(name, "f_score")
        good[label], low[label] = accuracy - GOOD_ACCURACY, (f_score - LOW_F_SCORE) * -1
        rows.append([label, *map(_text, (accuracy, f_score, accuracy - f_score))])
    caption = (
        f"At {data.levels()}. We train SIGN, GCSSI and ResGCN with a balanced loss, which gives up "
        "accuracy for F-score."
    )
    table = Table(caption, ["Baseline", "Accuracy", "F-score", "Difference"], rows)
    return f"Good accuracy: {_verdict(good)} Low F-score: {_verdict(low)}\n\n{table.markdown()}"


def _falls_least(data: Snapshots) -> str:
    if "gin-sd" not in data.methods or not _baselines(data) or len(data.deltas) < 2:
        return _NOT_TESTED

    def fall(name: str, metric: str) -> Scores:
        first, last = (data(name, metric, deltas=[data.deltas[end]]) for end in (0, -1))
        return first - last

    rows, falls, beyond = [], {}, {}
    for name in ["gin-sd", *_baselines(data)]:
        label = data.results.marked_label(name)
        falls[label] = fall(name, "f_score")
        if name != "gin-sd":
            beyond[label] = falls[label] - fall("gin-sd", "f_score")
        excess = _text(beyond[label]) if label in beyond else ""
        rows.append([label, _text(falls[label]), excess, _text(fall(name, "accuracy"))])
    caption = f"The fall from δ = {data.deltas[0]:g} to {data.deltas[-1]:g}."
    table = Table(caption, ["Method", "F-score", "Beyond GIN-SD's", "Accuracy"], rows)
    verdicts = f"Every F-score falls: {_verdict(falls)} GIN-SD's falls least: {_verdict(beyond)}"
    return f"{verdicts}\n\n{table.markdown()}"


def _ablations(direction: int, *readings: str) -> Callable[[Snapshots], str]:
    """`direction` is 1 if the claim puts the loss above the margin, and -1 if below."""

    def judge(data: Snapshots) -> str:
        names = [name for name in readings if name in data.methods]
        if "gin-sd" not in data.methods or not names:
            return _NOT_TESTED
        rows, verdicts = [], []
        for name, decision in product(names, DECISIONS):
            loss, accuracy = (_lead(data, name, m, decision) for m in ("f_score", "accuracy"))
            verdict = _verdict({"": (loss - CLEAR_MARGIN) * direction})
            rows.append([name, decision, _text(loss), _text(accuracy), verdict.strip("*.")])
            if decision == "own":
                verdicts.append(f"As `{name}`: {verdict}")
        header = ["Ablation", "Decision", "F-score", "Accuracy", "Verdict"]
        table = Table(f"GIN-SD's lead at {data.levels()}.", header, rows, names=2)
        return f"{' '.join(verdicts)}\n\n{table.markdown()}"

    return judge


def _baselines(data: Snapshots) -> list[str]:
    return [name for name in data.methods if data.results.methods[name]["kind"] == "baseline"]


def _lead(data: Snapshots, other: str, metric: str, decision: str = "own") -> Scores:
    return data("gin-sd", metric, decision) - data(other, metric, decision)


def _text(scores: Scores) -> str:
    return str(scores.estimate())


def _verdict(margins: dict[str, Scores]) -> str:
    """The claim is that every margin is above zero."""
    # A margin of exactly zero, as between two methods that both name nobody, is not above it.
    verdicts = {name: margin.estimate().verdict(above=1e-12) for name, margin in margins.items()}
    word = worst_verdict(verdicts.values())
    names = [name for name in verdicts if verdicts[name] == word != "holds"]
    return f"**{word}**" + (f" ({markdown_text(', '.join(names))})." if any(names) else ".")
