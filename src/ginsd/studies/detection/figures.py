"""Which rows of metrics.csv each figure of scores shows."""

from typing import Any

from ginsd.plots import scores
from ginsd.studies.detection.results import DECISIONS, Results

_BARS = "bars are 95% intervals"


def delta(metrics: str, figure: list[str], methods: list[dict[str, Any]], decision: str) -> None:
    results = Results.load(metrics, methods).main().without_ablations().where(decision=decision)
    title = f"Under {DECISIONS[decision]}; {_BARS}"
    scores.against_delta(figure, results.rows, _labels(results), ["f_score", "accuracy"], title)


def headline(metrics: str, figure: list[str], methods: list[dict[str, Any]]) -> None:
    results = _at_one_delta(Results.load(metrics, methods).main().without_ablations())
    _both_decisions(figure, results, "Finding the sources")


def ablation(metrics: str, figure: list[str], methods: list[dict[str, Any]]) -> None:
    results = _at_one_delta(Results.load(metrics, methods).main().of_kind("gin-sd", "ablation"))
    _both_decisions(figure, results, "GIN-SD and its ablations")


def cost(metrics: str, figure: list[str], methods: list[dict[str, Any]]) -> None:
    results = _at_one_delta(Results.load(metrics, methods).main().without_ablations())
    results = results.where(decision="tuned")
    title = f"Tuned F-score against the time to train and to test, {_delta(results)}; {_BARS}"
    scores.against_cost(figure, results.rows, _labels(results), title)


def scenarios(metrics: str, figure: list[str], methods: list[dict[str, Any]]) -> None:
    results = _at_one_delta(Results.load(metrics, methods).without_ablations())
    results = results.where(decision="tuned")
    title = f"Tuned F-score in each scenario, {_delta(results)}; {_BARS}"
    scores.by_group(figure, results.rows, _labels(results), "scenario", title)


def _both_decisions(figure: list[str], results: Results, subject: str) -> None:
    rows = results.rows.assign(decision="Under " + results.rows["decision"].map(DECISIONS))
    title = f"{subject} {_delta(results)}; {_BARS}"
    scores.by_group(figure, rows, _labels(results), "decision", title)


def _at_one_delta(results: Results) -> Results:
    return results.where(delta=results.headline_deltas()[-1])


def _delta(results: Results) -> str:
    return f"at δ = {results.values('delta')[0]:g}"


def _labels(results: Results) -> dict[str, str]:
    return {name: results.label(name) for name in results.values("method")}
