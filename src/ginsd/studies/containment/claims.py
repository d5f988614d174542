"""A verdict on each claim of Budak et al., and on our two aims."""

import numpy as np
import pandas as pd

from ginsd.artifacts import write_text
from ginsd.pipeline.intervals import Estimate, pool, worst_verdict
from ginsd.pipeline.results import read_results
from ginsd.pipeline.tables import Table
from ginsd.studies.containment.labels import HEURISTICS, PHCA, PLANNERS, SELECTORS
from ginsd.studies.containment.summary import relative

CLOSE, AS_GOOD = 0.9, 0.99  # shares of what Monte Carlo greedy saves
SHORT_DELAY_CLAIM, LONG_DELAY_CLAIM, LONG_DELAY = 0.9, 0.75, 0.5

_INTRODUCTION = """## Containment (Budak, Agrawal and El Abbadi, WWW 2011)

Each figure is one method's saving over another's, on the same rumors and in the same simulations,
averaged over the datasets; brackets hold 95% intervals across rumors. A claim holds if the interval
bears it out, fails if it contradicts it, and is otherwise undecided. The paper's graphs were never
released, so these are others: `{datasets}`. The budget is {k} seeds.
"""


def containment_claims(trials: list[str], claims: str) -> None:
    rows = read_results(*trials)
    rows = rows[rows["k"] == rows["k"].max()]
    selectors, planners = (rows[rows["experiment"] == name] for name in ("selectors", "incomplete"))
    datasets = "`, `".join(rows["dataset"].unique())
    parts = [
        _INTRODUCTION.format(datasets=datasets, k=rows["k"].max()),
        "### 1. The heuristics are mostly close to greedy\n",
        _heuristics(selectors),
        "### 2. PHCA keeps 90-96% of the full-information result, and 75% at long delays\n",
        _phca(planners),
        "### 3. Ours: the default selector saves as much as Monte Carlo greedy\n",
        _default_selector(selectors),
        "### 4. Ours: posterior planning halves PHCA's shortfall\n",
        _posterior(planners),
    ]
    write_text(claims, "\n".join(parts))


def _heuristics(trials: pd.DataFrame) -> str:
    body, verdicts = [], []
    for (model, delay), case in trials.groupby(["model", "delay"], sort=False):
        ratios = [_ratio(case, method) for method in [*HEURISTICS, "random"]]
        verdicts += [ratio.verdict(CLOSE) for ratio in ratios[:-1]]
        body.append([str(model).upper(), f"{delay:.0%}", *map(_text, ratios)])
    close, far = verdicts.count("holds"), verdicts.count("fails")
    word = "holds" if 2 * close > len(verdicts) else "undecided"
    word = "fails" if 2 * far >= len(verdicts) else word
    header = ["Model", "Delay", *HEURISTICS.values(), SELECTORS["random"]]
    return (
        f'**{word}**. We read "close" as {CLOSE:.0%} and "mostly" as over half. Of {len(verdicts)} '
        f"cases of a heuristic, a model and a delay, {close} are close and {far} are not.\n\n"
        + Table("Relative to Monte Carlo greedy.", header, body).markdown()
    )


def _phca(trials: pd.DataFrame) -> str:
    body, verdicts = [], []
    for delay, case in trials.groupby("delay"):
        claimed = LONG_DELAY_CLAIM if case["delay"].max() > LONG_DELAY else SHORT_DELAY_CLAIM
        for method, label in PHCA.items():
            ratio = _ratio(case, method)
            verdicts.append(f"{label}, at delay {delay:.0%}: **{ratio.verdict(claimed)}**.")
            body.append([label, f"{delay:.0%}", f"{claimed:.0%}", _text(ratio)])
    caption = (
        "Relative to full information, averaged over the shares of states known. We take a delay "
        f"above {LONG_DELAY:.0%} as long."
    )
    table = Table(caption, ["Method", "Delay", "Claimed, at least", "Measured"], body)
    return f"{' '.join(verdicts)}\n\n{table.markdown()}"


def _default_selector(trials: pd.DataFrame) -> str:
    body = []
    for (model, delay), case in trials.groupby(["model", "delay"], sort=False):
        ratio = _ratio(case, "default")
        body.append([str(model).upper(), f"{delay:.0%}", _text(ratio), ratio.verdict(AS_GOOD)])
    caption = f"Relative to Monte Carlo greedy; the aim is at least {AS_GOOD:.0%}."
    table = Table(caption, ["Model", "Delay", "Measured", "Verdict"], body)
    return f"**{worst_verdict(row[-1] for row in body)}**.\n\n{table.markdown()}"


def _posterior(trials: pd.DataFrame) -> str:
    body = []
    for delay, case in trials.groupby("delay"):
        ratios = {method: _ratio(case, method) for method in PLANNERS}
        rival = max(PHCA, key=lambda method: ratios[method].mean)
        # The aim is met if the posterior saves more than the midpoint of PHCA and full information.
        ours = case[case["method"] == "posterior"]
        midpoint = (case[case["method"] == rival]["saved"].to_numpy() + ours["reference"]) / 2
        verdict = _ratio(ours.assign(reference=midpoint), "posterior").verdict(1)
        shortfalls = (f"{1 - ratio.mean:.1%}".replace("nan%", "–") for ratio in ratios.values())
        body.append([f"{delay:.0%}", *shortfalls, verdict])
    caption = (
        "The shortfall from full information, averaged over the shares of states known. The "
        "verdict is against the better kind of PHCA."
    )
    table = Table(caption, ["Delay", *PLANNERS.values(), "Verdict"], body)
    return f"**{worst_verdict(row[-1] for row in body)}**.\n\n{table.markdown()}"


def _ratio(trials: pd.DataFrame, method: str) -> Estimate:
    """Levels of p_known share their rumors, so they are summed before any interval is taken."""
    rumors = trials[trials["method"] == method].groupby(["dataset", "sources", "rumor"])
    totals = rumors[["saved", "reference"]].sum().groupby("dataset")
    ratios = [relative(rows) for _, rows in totals if rows["reference"].any()]
    return pool(ratios) if ratios else Estimate(np.nan, np.nan, np.nan)


def _text(ratio: Estimate) -> str:
    return "–" if np.isnan(ratio.mean) else "{:.1%} [{:.1%}, {:.1%}]".format(*ratio)
