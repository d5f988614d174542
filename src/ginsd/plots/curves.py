"""Scores against a setting, or against cost. Each takes rows of metrics.csv and methods' labels."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.lines import Line2D

from ginsd.metrics import METRICS
from ginsd.plots.labels import short_name
from ginsd.plots.methods import looks
from ginsd.plots.style import PAGE_WIDTH, entitle, figure

Labels = Mapping[str, str]
_COLUMNS, _MOST_TICKS = 4, 6
_LOG_FROM = 8  # the ratio of the greatest value to the least


class Curves(NamedTuple):
    """A metric against one column of the rows, with a line for each method."""

    rows: pd.DataFrame
    setting: str
    setting_label: str
    metric: str


def against_setting(
    paths: Sequence[str], curves: Sequence[Curves], labels: Labels, title: str
) -> None:
    """A panel for each of `curves` and each dataset."""
    datasets = list(curves[0].rows["dataset"].unique())
    columns, n_rows = _shape(len(datasets))
    look_of = looks(labels)
    with _page(paths, columns, n_rows * len(curves), 1.8, title) as canvas:
        parts = canvas.subfigures(len(curves), 1, squeeze=False)[:, 0]
        for part, (rows, setting, setting_label, metric) in zip(parts, curves, strict=True):
            places = _places(rows[setting])
            rows = rows.assign(place=rows[setting].map(places)).sort_values("place", kind="stable")
            grid = _axes(part, n_rows, columns)
            for axes, dataset in _panels(grid, datasets, METRICS[metric].label):
                for method, line in rows[rows["dataset"] == dataset].groupby("method", sort=False):
                    _points(axes, line["place"], line, metric, **look_of[str(method)])
                _mark(axes, places)
            part.supxlabel(setting_label, fontsize=8)
        _legend(canvas, labels)


def against_cost(
    paths: Sequence[str], rows: pd.DataFrame, metric: str, labels: Labels, title: str
) -> None:
    datasets = list(rows["dataset"].unique())
    columns, n_rows = _shape(len(datasets))
    look_of = looks(labels)
    with _page(paths, columns, n_rows, 1.8, title) as canvas:
        grid = _axes(canvas, n_rows, columns, sharex=True)
        for axes, dataset in _panels(grid, datasets, METRICS[metric].label):
            for method, point in rows[rows["dataset"] == dataset].groupby("method", sort=False):
                seconds = point["train_seconds"] + point["predict_seconds"] * point["snapshots"]
                _points(axes, seconds.clip(lower=1e-3), point, metric, **look_of[str(method)])
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()
        for axes in grid[-1]:
            axes.set_xlabel("CPU seconds")
        _legend(canvas, labels, linestyle="")


def _places(values: pd.Series) -> dict[Any, float]:
    """Numbers stand where they are, and other values in their order."""
    distinct = values.drop_duplicates()
    numbers = pd.to_numeric(distinct, errors="coerce")
    return dict(zip(distinct, numbers if numbers.notna().all() else count(), strict=False))


def _mark(axes: Axes, places: dict[Any, float]) -> None:
    if min(places.values()) > 0 and max(places.values()) >= _LOG_FROM * min(places.values()):
        axes.set_xscale("log")
        axes.minorticks_off()
    texts = [f"{value:g}" if isinstance(value, float) else short_name(value) for value in places]
    every = math.ceil(len(places) / _MOST_TICKS)
    axes.set_xticks(list(places.values())[::every], texts[::every])


def _shape(n_panels: int) -> tuple[int, int]:
    columns = min(n_panels, _COLUMNS)
    return columns, math.ceil(n_panels / columns)


@contextmanager
def _page(
    paths: Sequence[str], columns: int, rows: int, row_height: float, title: str
) -> Iterator[Figure]:
    width = PAGE_WIDTH if columns > 2 else 0.8 * PAGE_WIDTH
    with figure(*paths, width=width, height=rows * row_height + 1.1) as canvas:
        entitle(canvas, title)
        yield canvas


def _axes(canvas: FigureBase, rows: int, columns: int, sharex: bool = False) -> np.ndarray:
    return canvas.subplots(rows, columns, squeeze=False, sharey=True, sharex=sharex)


def _panels(grid: np.ndarray, titles: list[str], y_label: str) -> Iterator[tuple[Axes, str]]:
    for axes in grid[:, 0]:
        axes.set_ylabel(y_label)
    for axes in grid.flat[len(titles) :]:
        axes.set_visible(False)
    for axes, title in zip(grid.flat, titles, strict=False):
        axes.set_title(title)
        yield axes, title


def _points(axes: Axes, x: pd.Series, rows: pd.DataFrame, metric: str, **look: Any) -> None:
    errors = np.abs([rows[metric] - rows[f"{metric}_low"], rows[f"{metric}_high"] - rows[metric]])
    axes.errorbar(x, rows[metric], errors, elinewidth=0.7, markeredgewidth=0.8, **look)


def _legend(canvas: Figure, labels: Labels, **changes: Any) -> None:
    handles = [Line2D([], [], **look | changes) for look in looks(labels).values()]
    canvas.legend(handles, labels.values(), loc="outside lower center", ncols=min(5, len(labels)))
