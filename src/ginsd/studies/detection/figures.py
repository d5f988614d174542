"""Figures of metrics.csv. A new one is a function here, and a line in `Reports.score_figures`."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from ginsd.metrics import METRICS
from ginsd.plots import curves
from ginsd.plots.league import league_table
from ginsd.studies.detection.results import (
    DECISIONS,
    Methods,
    Results,
    decisions_for,
    pooled,
    with_interval,
)

_BARS = "Whiskers are 95% intervals"


def draw(
    make: Callable[[Results, list[str]], None],
    metrics: str,
    figure: list[str],
    methods: Methods,
    focus: dict[str, Any],
) -> None:
    make(Results.load(metrics, methods, focus), figure)


def comparison(results: Results, paths: list[str]) -> None:
    _each_decision(results.main().without_ablations().at_headline_delta(), paths)


def ablation(results: Results, paths: list[str]) -> None:
    _each_decision(results.main().of_kind("gin-sd", "ablation").at_headline_delta(), paths)


def scenarios(results: Results, paths: list[str]) -> None:
    results = results.where(decision="tuned", **results.point)
    results, metric = results.without_ablations().at_headline_delta(), results.metric
    means = pd.DataFrame(
        [
            (*names, *pooled(rows, metric))
            for names, rows in results.rows.groupby(["scenario", "method"], sort=False)
        ],
        columns=["scenario", "method", *with_interval(metric)],
    )
    title = f"{results.describe(metric)}\nMeans over each scenario's datasets. {_BARS}"
    league_table(paths, {"": means}, "scenario", metric, _labels(results), title)


def delta(results: Results, paths: list[str], decision: str = "own") -> None:
    results = results.main().where(decision=decision).without_ablations()
    shown = sorted(results.metrics, key=lambda metric: metric != results.metric)
    lines = [curves.Curves(results.rows, "delta", "δ, share incomplete", m) for m in shown]
    title = f"{results.describe(results.metric)}\n{_BARS}"
    curves.against_setting(paths, lines, _labels(results), title)


def delta_tuned(results: Results, paths: list[str]) -> None:
    delta(results, paths, "tuned")


def sweep(results: Results, paths: list[str]) -> None:
    results, metric = results.where(decision="tuned").at_headline_delta(), results.metric
    lines = [curves.Curves(results.along(key).rows, key, key, metric) for key in results.point]
    held = ", ".join(f"{key} = {value}" for key, value in results.point.items())
    title = f"{results.where(scenario=results.scenario).describe(metric)}\n{_BARS}"
    title += f". Unless it varies, {held}" * (len(lines) > 1)
    curves.against_setting(paths, lines, _labels(results), title)


def cost(results: Results, paths: list[str]) -> None:
    results = results.main().where(decision="tuned").without_ablations().at_headline_delta()
    title = f"{results.describe(results.metric)},\nagainst the time to train and to test. {_BARS}"
    curves.against_cost(paths, results.rows, results.metric, _labels(results), title)


def _each_decision(results: Results, paths: list[str]) -> None:
    metric = results.metric
    titled = METRICS[metric].reads == "decision"
    panels = {
        f"Under {DECISIONS[decision]}" * titled: results.where(decision=decision).rows
        for decision in reversed(decisions_for(metric))
    }
    title = f"{results.describe(metric)}\nThe best on each dataset is dark. {_BARS}"
    if any(results.methods[name]["approximate"] for name in results.values("method")):
        title += ". †: built from an outline of its paper"
    league_table(paths, panels, "dataset", metric, _labels(results), title)


def _labels(results: Results) -> dict[str, str]:
    return {name: results.marked_label(name) for name in results.values("method")}
