"""Figures of the methods' scores. Each takes rows of metrics.csv and a label for each method."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ginsd.metrics import METRICS
from ginsd.plots.methods import look
from ginsd.plots.style import PAGE_WIDTH, figure

Labels = Mapping[str, str]
_COLUMNS = 4
_F_RANGE = (-0.03, 1.03)


def against_delta(
    paths: Sequence[str], rows: pd.DataFrame, labels: Labels, metrics: Sequence[str], title: str
) -> None:
    """A panel for each metric and dataset."""
    datasets = list(rows["dataset"].unique())
    columns, per_metric = _shape(len(datasets))
    with _page(paths, columns, per_metric * len(metrics), 1.6, title) as canvas:
        grids = np.split(_axes(canvas, per_metric * len(metrics), columns), len(metrics))
        for metric, grid in zip(metrics, grids, strict=True):
            lowest = rows["accuracy_low"].min() if metric == "accuracy" else 0
            for axes, dataset in _panels(grid, datasets, METRICS[metric].label):
                for method, line in rows[rows["dataset"] == dataset].groupby("method", sort=False):
                    _points(axes, line["delta"], line, metric, **look(str(method)))
                axes.set(xticks=sorted(rows["delta"].unique()), ylim=(lowest - 0.03, 1.03))
                axes.xaxis.set_major_formatter("{x:g}")
            for axes in grid[-1]:
                axes.set_xlabel("δ, share incomplete")
        _legend(canvas, labels)


def by_group(
    paths: Sequence[str], rows: pd.DataFrame, labels: Labels, panel: str, title: str
) -> None:
    """F-scores of the methods side by side on each dataset, a panel for each value of `panel`."""
    panels, datasets = list(rows[panel].unique()), list(rows["dataset"].unique())
    offsets = dict(zip(labels, (np.arange(len(labels)) + 0.5) / len(labels) - 0.5, strict=True))
    with _page(paths, len(datasets), len(panels), 1.45, title) as canvas:
        for axes, value in _panels(_axes(canvas, len(panels), 1), panels, "F-score"):
            for method, line in rows[rows[panel] == value].groupby("method", sort=False):
                x = line["dataset"].map(datasets.index) + 0.8 * offsets[str(method)]
                _points(axes, x, line, "f_score", **look(str(method)) | {"linestyle": ""})
            axes.set_xticks(range(len(datasets)), datasets)
            axes.set(ylim=_F_RANGE, xlim=(-0.5, len(datasets) - 0.5))
            axes.grid(axis="x", visible=False)
            for band in range(1, len(datasets), 2):
                axes.axvspan(band - 0.5, band + 0.5, color="#F4F4F4", zorder=0, linewidth=0)
        _legend(canvas, labels, linestyle="")


def against_cost(paths: Sequence[str], rows: pd.DataFrame, labels: Labels, title: str) -> None:
    datasets = list(rows["dataset"].unique())
    columns, n_rows = _shape(len(datasets))
    with _page(paths, columns, n_rows, 1.8, title) as canvas:
        grid = _axes(canvas, n_rows, columns, sharex=True)
        for axes, dataset in _panels(grid, datasets, "F-score"):
            for method, point in rows[rows["dataset"] == dataset].groupby("method", sort=False):
                seconds = point["train_seconds"] + point["predict_seconds"] * point["snapshots"]
                _points(axes, seconds.clip(lower=1e-3), point, "f_score", **look(str(method)))
            axes.set(xscale="log", ylim=_F_RANGE)
            axes.xaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()
        for axes in grid[-1]:
            axes.set_xlabel("CPU seconds")
        _legend(canvas, labels, linestyle="")


def _shape(n_panels: int) -> tuple[int, int]:
    columns = min(n_panels, _COLUMNS)
    return columns, math.ceil(n_panels / columns)


@contextmanager
def _page(
    paths: Sequence[str], columns: int, rows: int, row_height: float, title: str
) -> Iterator[Figure]:
    width = PAGE_WIDTH if columns > 2 else 0.8 * PAGE_WIDTH
    with figure(*paths, width=width, height=rows * row_height + 1.1) as canvas:
        canvas.suptitle(title, fontsize=9)
        yield canvas


def _axes(canvas: Figure, rows: int, columns: int, sharex: bool = False) -> np.ndarray:
    return canvas.subplots(rows, columns, squeeze=False, sharey="row", sharex=sharex)


def _panels(grid: np.ndarray, titles: list[str], y_label: str) -> Iterator[tuple[Axes, str]]:
    for axes in grid[:, 0]:
        axes.set_ylabel(y_label)
    for axes in grid.flat[len(titles) :]:
        axes.set_visible(False)
    for axes, title in zip(grid.flat, titles, strict=False):
        axes.set_title(title)
        yield axes, title


def _points(axes: Axes, x: pd.Series, rows: pd.DataFrame, metric: str, **looks: Any) -> None:
    errors = np.abs([rows[metric] - rows[f"{metric}_low"], rows[f"{metric}_high"] - rows[metric]])
    axes.errorbar(x, rows[metric], errors, elinewidth=0.7, markeredgewidth=0.8, **looks)


def _legend(canvas: Figure, labels: Labels, **changes: Any) -> None:
    handles = [Line2D([], [], **look(method) | changes) for method in labels]
    canvas.legend(handles, labels.values(), loc="outside lower center", ncols=min(5, len(labels)))
