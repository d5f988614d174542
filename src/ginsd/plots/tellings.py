"""How the rumor began: who heard when and from whom, beside their chances of having started it."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.lines import Line2D

from ginsd.observation import Observation
from ginsd.plots import style
from ginsd.plots.labels import one_font_warning, short_name
from ginsd.timeline import DAY, Timeline, clock_text

MOST_ROWS, MOST_SUSPECTS = 32, 10
# For ticks a year, month, ... or second apart: their labels, the corner's, and a round tick's.
_DATE_FORMATS = (
    ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%H:%M:%S"],
    ["", "%Y", "%Y", "%d %b %Y", "%d %b %Y", "%d %b %Y"],
    ["", "%Y", "%d %b", "%d %b", "%H:%M", "%H:%M:%S"],
)
_SUSPECT = 0.02  # a lesser chance of being a source earns no row by itself


def plot_tellings(
    seen: Observation, nodes: pd.DataFrame, time_unit: str | None, path: str | Path
) -> None:
    """`nodes` is indexed by node number, with the columns of `locate`, but with times and tellers
    as the observation has them. `time_unit` is None if those are the user's own times."""
    rows = nodes.loc[_as_trees(_choose(nodes))]
    rows["row"] = np.arange(len(rows))
    rows["recorded"] = seen.times[rows.index]
    rows["seen"] = seen.heard[rows.index]
    with one_font_warning(), style.figure(path, width=8.4, height=1.5 + 0.15 * len(rows)) as canvas:
        left, right = canvas.subplots(1, 2, width_ratios=[4, 1], sharey=True)
        _draw_hearings(left, _on_axis(left, rows, seen.timeline, time_unit))
        left.set_yticks(rows["row"], [short_name(name) for name in seen.graph.name_of(rows.index)])
        left.set(ylim=(len(rows) - 0.3, -0.7))
        left.tick_params(axis="y", length=0, labelsize=7)
        heard = nodes["heard_probability"].sum()
        title = f"The likely sources and the earliest to hear, of about {heard:,.0f}"
        left.set_title(title if heard > len(rows) + 0.5 else "Who heard when, and from whom")
        _draw_chances(right, rows)
        canvas.legend(loc="outside lower center", ncols=7, fontsize=7, columnspacing=1)


def _choose(nodes: pd.DataFrame) -> pd.DataFrame:
    suspicion = (nodes["first"] + nodes["probability"]).nlargest(MOST_SUSPECTS)
    suspects = suspicion.index[(suspicion >= _SUSPECT) | (suspicion == suspicion.max())]
    others = nodes[nodes["heard_probability"] >= 0.5].drop(suspects, errors="ignore")
    earliest = others.sort_values("heard_at", kind="stable").index[: MOST_ROWS - len(suspects)]
    return nodes.loc[[*suspects, *earliest]]


def _as_trees(nodes: pd.DataFrame) -> list[int]:
    """Each teller above those it told, the earliest first."""
    by_time = nodes.sort_values(["heard_at", "first"], ascending=[True, False], kind="stable")
    roots = by_time[~by_time["told_by"].isin(nodes.index)]
    roots = roots.sort_values("source", ascending=False, kind="stable")
    order: list[int] = []
    waiting = [*by_time.index[::-1], *roots.index[::-1]]  # likeliest tellers may form a ring
    while waiting:
        if (node := waiting.pop()) not in order:
            order.append(node)
            waiting += by_time.index[by_time["told_by"] == node][::-1].tolist()
    return order


def _on_axis(axes: Axes, rows: pd.DataFrame, timeline: Timeline, unit: str | None) -> pd.DataFrame:
    """Label the time axis, and give the rows its coordinates."""
    columns, origin = ["heard_at", "heard_low", "heard_high", "recorded"], timeline.origin
    axes.set_xlabel("When it heard" if unit is None else f"When it heard, in {unit} from the start")
    if unit is not None:
        return rows
    rows = rows.assign(recorded=rows["recorded"] + timeline.whole_days * DAY / 2)
    if isinstance(origin, float | int):
        return rows.assign(**{name: rows[name] + origin for name in columns})
    if hasattr(origin, "tzinfo"):
        locator = AutoDateLocator(origin.tzinfo, minticks=3, maxticks=9)
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator, origin.tzinfo, *_DATE_FORMATS))
        return rows.assign(**{name: rows[name] / DAY + date2num(origin) for name in columns})
    axes.xaxis.set_major_formatter(lambda x, _: clock_text(origin + pd.Timedelta(seconds=x)))
    return rows


def _draw_hearings(axes: Axes, rows: pd.DataFrame) -> None:
    told = rows[rows["told_by"].isin(rows.index)]
    tellers = rows.loc[told["told_by"]]
    xs = np.column_stack([tellers["heard_at"], tellers["heard_at"], told["heard_at"]])
    ys = np.column_stack([tellers["row"], told["row"], told["row"]])
    for x, y, chance in zip(xs, ys, told["told_by_probability"], strict=True):
        axes.plot(x, y, c=style.BLACK, lw=0.7, ls="-" if chance >= 0.5 else ":", zorder=2)
    for line, label in (("-", "likely told"), (":", "perhaps told")):
        axes.add_line(Line2D([], [], c=style.BLACK, lw=0.7, ls=line, label=label))
    ranges = rows["row"], rows["heard_low"], rows["heard_high"]
    axes.hlines(*ranges, style.SKY, lw=4.5, alpha=0.4, zorder=1, label="90% range")
    colours = np.where(rows["source"], style.VERMILION, style.BLUE)
    faces = np.where(rows["seen"], colours, "white")
    axes.scatter(rows["heard_at"], rows["row"], 24, faces, edgecolors=colours.tolist(), zorder=3)
    axes.scatter([], [], 24, style.VERMILION, label="likely source")
    if not rows["seen"].all():
        axes.scatter([], [], 24, "white", edgecolors=style.BLUE, label="state unknown")
    if rows["recorded"].notna().any():
        axes.scatter(rows["recorded"], rows["row"], 40, style.GREY, marker="|", label="on record")
    axes.grid(False, axis="y")


def _draw_chances(axes: Axes, rows: pd.DataFrame) -> None:
    axes.barh(rows["row"], rows["probability"], 0.7, color=style.SAND)
    axes.barh(rows["row"], rows["first"], 0.7, color=style.VERMILION)
    for row, first, source in rows[["row", "first", "probability"]].to_numpy():
        if source >= 0.01:
            axes.text(source + 0.03, row, f"{first:.2f} / {source:.2f}", size=6.5, va="center")
    axes.set(xlim=(0, 1.7), xticks=[0, 0.5, 1], xlabel="Chance", title="First / a source")
    axes.spines["bottom"].set_bounds(0, 1)
    axes.tick_params(axis="y", length=0)
    axes.grid(False)
