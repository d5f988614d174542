"""The curve of people saved, as one more node after another is told the truth."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from ginsd.plots import style
from ginsd.plots.labels import one_font_warning, ranked_names

MOST_NAMES = 25
_SMALL_SHARE = 0.1


def plot_plan(plan: pd.DataFrame, path: str | Path) -> None:
    """`plan` is the table that `ginsd.contain` returns, with its `attrs`."""
    at_risk, fewest, most = (plan.attrs[f"at_risk{end}"] for end in ("", "_low", "_high"))
    told, saved, low, high = (
        np.append(0, plan[column]) for column in ("rank", "saved", "saved_low", "saved_high")
    )
    with one_font_warning(), style.figure(path, width=6, height=3.8) as canvas:
        axes = canvas.subplots()
        named = len(plan) <= MOST_NAMES
        axes.plot(
            told, saved, "o-" if named else "-", color=style.BLUE, label="expected to be saved"
        )
        axes.fill_between(
            told, low, high, color=style.BLUE, alpha=0.2, lw=0, label="its 95% interval"
        )
        axes.set(ylabel="People saved")
        # Far above the curve, the number at risk would flatten it. The title has it in any case.
        if high.max() >= _SMALL_SHARE * at_risk:
            axes.axhline(at_risk, color=style.GREY, ls="--", label="at risk if nobody is told")
            axes.plot([0, 0], [fewest, most], "_-", color=style.GREY, ms=8, label="its 90% range")
        axes.set_ylim(0, None if len(plan) else max(1, 1.08 * most))
        if named:
            names = ranked_names(plan["node"])
            axes.set_xticks(
                told, ["nobody", *names], rotation=35, ha="right", rotation_mode="anchor"
            )
        else:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_xlabel("Told the truth, each in addition to those before")
        axes.set_title(
            f"Telling {len(plan)} saves about {saved[-1]:,.1f} of the {at_risk:,.1f} at risk"
            if len(plan)
            else f"Nobody who can be told would save any of the {at_risk:,.1f} at risk"
            if at_risk
            else "The rumor is not expected to reach anybody new"
        )
        canvas.legend(loc="outside lower center", ncols=2)
