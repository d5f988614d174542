"""containment.csv: the trials, averaged over rumors, with intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ginsd.artifacts import write_text
from ginsd.pipeline.intervals import Estimate
from ginsd.pipeline.results import read_results

KEYS = ["experiment", "dataset", "sources", "model", "delay", "p_known", "method", "k"]
SCORES = [f"{of}{score}" for of in ("", "newly_") for score in ("accuracy", "precision", "recall")]


def summarise(trials: Sequence[str], results: str) -> None:
    groups = read_results(*trials).groupby(KEYS, sort=False, dropna=False)
    table = groups[["saved"]].mean()
    saved, reach, both = (
        groups[name].sum() / groups.size() ** 2
        for name in ("saved_variance", "reach_variance", "covariance")
    )
    _add_interval(table, "saved", saved)
    table["reach"] = groups["reach"].mean()
    table["share_saved"] = share = table["saved"] / table["reach"]
    # The delta method: a rumor that takes off raises the saving and the reach together.
    variance = (saved - 2 * share * both + share**2 * reach) / table["reach"] ** 2
    _add_interval(table, "share_saved", variance)
    ratios = groups[["saved", "reference"]].apply(lambda rows: pd.Series(relative(rows)))
    table[["relative", "relative_low", "relative_high"]] = ratios
    table[[*SCORES, "steps", "seconds"]] = groups[[*SCORES, "steps", "seconds"]].mean()
    table["rumors"], table["simulations"] = groups.size(), groups["simulations"].sum()
    write_text(results, table.to_csv(float_format="%.6g"))


def relative(rows: pd.DataFrame) -> Estimate:
    """The total saved over the reference's total, with a 95% interval across rumors, one a row."""
    saved, reference = rows["saved"].to_numpy(), rows["reference"].to_numpy()
    if not reference.any():
        return Estimate(np.nan, np.nan, np.nan)
    ratio, n = saved.sum() / reference.sum(), len(rows)
    error = (saved - ratio * reference).std(ddof=1) / np.sqrt(n) / reference.mean()
    margin = stdtrit(n - 1, 0.975) * error
    return Estimate(ratio, max(ratio - margin, 0), ratio + margin)


def _add_interval(table: pd.DataFrame, column: str, variance: pd.Series) -> None:
    margin = 1.96 * variance.clip(lower=0) ** 0.5
    table[f"{column}_low"] = (table[column] - margin).clip(lower=0)
    table[f"{column}_high"] = table[column] + margin
