"""The tables of the containment experiments."""

from collections.abc import Sequence

import pandas as pd

from ginsd.pipeline.results import read_results
from ginsd.pipeline.table_files import write_tables
from ginsd.pipeline.tables import Table, bold_best
from ginsd.studies.containment.labels import PLANNERS, SELECTORS
from ginsd.studies.containment.summary import relative


def headline(results: str) -> str:
    """The tables that a run ends with."""
    return "\n\n".join(table.text() for table in _selector_tables(results))


def tabulate(
    results: str, incomplete: list[str], containment: list[str], planning: list[str]
) -> None:
    write_tables(containment, *_selector_tables(results))
    write_tables(
        planning, *(_planners(part) for _, part in read_results(*incomplete).groupby("delay"))
    )


def _selector_tables(results: str) -> list[Table]:
    rows = read_results(results)
    rows = rows[(rows["experiment"] == "selectors") & (rows["k"] == rows["k"].max())]
    return [_selectors(part) for _, part in rows.groupby("model", sort=False)]


def _selectors(rows: pd.DataFrame) -> Table:
    body = []
    for (dataset, sources, delay), case in rows.groupby(
        ["dataset", "sources", "delay"], sort=False
    ):
        case = case.set_index("method").loc[list(SELECTORS)]
        margin = (case["share_saved_high"] - case["share_saved"]).max()
        shares = _percentages(case["share_saved"].tolist())
        reach = f"{case['reach'].mean():,.1f}"
        body.append([str(dataset), str(sources), f"{delay:.0%}", reach, *shares, f"±{margin:.1%}"])
    caption = (
        f"{rows['model'].iloc[0].upper()}: the share that {rows['k'].max()} seeds save of all whom "
        "the rumor would reach. The best of each row is bold. All methods meet the same "
        "simulations, so their differences are known more closely than the interval suggests."
    )
    header = ["Dataset", "Sources", "Delay", "Reach", *SELECTORS.values(), "Widest 95% interval"]
    return Table(caption, header, body, names=2)


def _planners(trials: pd.DataFrame) -> Table:
    """From the trials, so that both kinds of source count towards one interval."""
    body = []
    trials = trials[trials["method"].isin(PLANNERS)]
    for (dataset, p_known), case in trials.groupby(["dataset", "p_known"], sort=False):
        ratios = [relative(case[case["method"] == method]) for method in PLANNERS]
        texts = [f"{ratio.mean:.1%} ±{ratio.high - ratio.mean:.1%}" for ratio in ratios]
        cells = bold_best([ratio.mean for ratio in ratios], texts)
        body.append([str(dataset), f"{p_known:g}", f"{case['reference'].mean():,.1f}", *cells])
    caption = (
        f"What {trials['k'].max()} seeds save at a delay of {trials['delay'].max():.0%}, relative "
        "to full information, with 95% intervals across rumors. The best of each row is bold."
    )
    return Table(
        caption, ["Dataset", "Known", "Saved with full information", *PLANNERS.values()], body
    )


def _percentages(shares: Sequence[float]) -> list[str]:
    return bold_best(shares, [f"{share:.1%}" for share in shares])
