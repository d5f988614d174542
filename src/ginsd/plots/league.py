"""Who wins where: a row for each method, best first, and a column of bars for each dataset."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ginsd.metrics import METRICS
from ginsd.plots import style
from ginsd.plots.labels import short_name

_ROW, _COLUMN, _NAMES = 0.155, 1.5, 1.3  # inches; a column is narrower if the page is full
_PALE = "#C9D6E0"
_FIGURE = 0.3  # inches beside the longest bar, for its figure


def league_table(
    paths: Sequence[str],
    panels: Mapping[str, pd.DataFrame],
    across: str,
    metric: str,
    labels: Mapping[str, str],
    title: str,
) -> None:
    """Each panel holds rows of metrics.csv, one for each method and value of `across`."""
    first = next(iter(panels.values()))
    columns, sign = list(first[across].unique()), -1 if METRICS[metric].lower_is_better else 1
    width = np.clip(_NAMES + _COLUMN * len(columns), 0.75 * style.PAGE_WIDTH, style.PAGE_WIDTH)
    height = len(panels) * (_ROW * len(labels) + 0.55) + 0.4
    ends = pd.concat(panels.values())[[metric, f"{metric}_high"]].to_numpy()
    longest = ends[np.isfinite(ends)].max(initial=1e-3)
    limit = longest / max(1 - _FIGURE * len(columns) / (width - _NAMES), 0.3)
    with style.figure(*paths, width=width, height=height) as canvas:
        style.entitle(canvas, title)
        parts = canvas.subfigures(len(panels), 1, squeeze=False)[:, 0]
        for part, (heading, rows) in zip(parts, panels.items(), strict=True):
            part.suptitle(heading, fontweight="bold", fontsize=8.5)
            merit = (sign * rows[metric]).groupby(rows["method"], sort=False).mean()
            order = merit.sort_values(ascending=False, kind="stable").index
            grid = part.subplots(1, len(columns), squeeze=False, sharey=True)[0]
            for axes, column in zip(grid, columns, strict=True):
                _bars(axes, rows[rows[across] == column].set_index("method").reindex(order), metric)
                axes.set_xlim(0, limit)
                axes.set_title(short_name(column), loc="left", fontsize=8 - (len(columns) > 6))
            grid[0].set_yticks(range(len(order)), [short_name(labels[name]) for name in order])
            grid[0].set_ylim(len(order) - 0.5, -0.5)


def _bars(axes: Axes, rows: pd.DataFrame, metric: str) -> None:
    means, low, high = (rows[f"{metric}{end}"].to_numpy() for end in ("", "_low", "_high"))
    shown = pd.Series(means.round(3))
    best = shown == (shown.min() if METRICS[metric].lower_is_better else shown.max())
    places = np.arange(len(rows))
    axes.barh(places, means, 0.78, color=np.where(best, style.BLUE, _PALE))
    axes.hlines(places, low, high, color=style.BLACK, linewidth=0.7)
    for place, (mean, end, won) in enumerate(zip(means, np.fmax(means, high), best, strict=True)):
        axes.annotate(
            "–" if np.isnan(mean) else f"{mean:.2f}",
            (np.nan_to_num(end, posinf=mean), place),
            (2, 0),
            textcoords="offset points",
            verticalalignment="center_baseline",
            fontsize=7,
            color=style.BLUE if won else "#444444",
            fontweight="bold" if won else "normal",
            in_layout=False,
        )
    axes.set_xticks([])
    axes.tick_params(axis="y", length=0)
    axes.grid(visible=False)
    axes.spines["bottom"].set_visible(False)
