"""Which rows of metrics.csv each figure of scores shows."""

from typing import Any

from ginsd.plots import scores
from ginsd.studies.detection.results import DECISIONS, Results

Methods = list[dict[str, Any]]

_BARS = "bars are 95% intervals"


def comparison(metrics: str, figure: list[str], methods: Methods, scenario: str) -> None:
    results = Results.load(metrics, methods).where(scenario=scenario).without_ablations()
    _both_decisions(figure, results.at_headline_delta(), "Finding the sources")


def ablation(metrics: str, figure: list[str], methods: Methods, scenario: str) -> None:
    results = Results.load(metrics, methods).where(scenario=scenario).of_kind("gin-sd", "ablation")
    _both_decisions(figure, results.at_headline_delta(), "GIN-SD and its ablations")


def delta(
    metrics: str, figure: list[str], methods: Methods, scenario: str, decision: str = "own"
) -> None:
    results = Results.load(metrics, methods).where(scenario=scenario, decision=decision)
    results = results.without_ablations()
    title = _title(f"Under {DECISIONS[decision]}", results)
    scores.against_delta(figure, results.rows, _labels(results), ["f_score", "accuracy"], title)


def delta_tuned(metrics: str, figure: list[str], methods: Methods, scenario: str) -> None:
    delta(metrics, figure, methods, scenario, "tuned")


def cost(metrics: str, figure: list[str], methods: Methods, scenario: str) -> None:
    results = Results.load(metrics, methods).where(scenario=scenario, decision="tuned")
    results = results.without_ablations().at_headline_delta()
    subject = f"Tuned F-score against the time to train and to test, {_delta(results)}"
    scores.against_cost(figure, results.rows, _labels(results), _title(subject, results))


def scenarios(metrics: str, figure: list[str], methods: Methods, scenario: str) -> None:
    """Every scenario, and not only the main one."""
    results = Results.load(metrics, methods).where(decision="tuned")
    results = results.without_ablations().at_headline_delta()
    title = f"Tuned F-score in each scenario, {_delta(results)}; {_BARS}"
    scores.by_group(figure, results.rows, _labels(results), "scenario", title)


def _both_decisions(figure: list[str], results: Results, subject: str) -> None:
    rows = results.rows.assign(decision="Under " + results.rows["decision"].map(DECISIONS))
    title = _title(f"{subject} {_delta(results)}", results)
    scores.by_group(figure, rows, _labels(results), "decision", title)


def _title(subject: str, results: Results) -> str:
    (scenario,) = results.values("scenario")
    return f"{subject}; {_BARS}" + f"\nScenario: {scenario}" * (scenario != "paper")


def _delta(results: Results) -> str:
    return f"at δ = {results.values('delta')[0]:g}"


def _labels(results: Results) -> dict[str, str]:
    return {name: results.label(name) for name in results.values("method")}
