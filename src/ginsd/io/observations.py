"""Who heard, when and from whom: a user's table becomes an Observation, or one for each cascade."""

import logging
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from ginsd.errors import GinsdError, unknown_name
from ginsd.graph import Graph
from ginsd.io.cells import GAPS, TEXT, examples
from ginsd.io.columns import Column
from ginsd.io.files import read_content
from ginsd.io.names import MISSING, all_names, as_index, with_lone_nodes
from ginsd.io.observation_columns import ROLES, headed_roles, header_score
from ginsd.io.sheets import Sheet
from ginsd.io.tables import read_table
from ginsd.io.times import DateOrder, Moment, from_earliest, refuse_strays
from ginsd.observation import HEARD, NO_PARENT, NOT_HEARD, UNKNOWN, Observation

log = logging.getLogger(__name__)

Unlisted = Literal["not-heard", "unknown"]


def read_observations(
    source: str | Path | pd.DataFrame, graph: Graph, **options: Any
) -> Observation:
    """Read a table or a DataFrame with the column `node`, and any of `state`, `time`, `parent`.

    Keywords of those names give other columns, by heading or by number from 1, or "none". Nodes
    that the table leaves out have not heard, unless it lists some who have not: then they are
    unknown. `unlisted` overrides that, `dates` settles 03/04/2026, `trust_times` accepts a time
    that looks like a slip, and `now` is when the observations were taken. Times count from the
    earliest. The result's graph also holds the listed nodes that have no edge.
    """
    read, *others = read_cascades(source, graph, **options).values()
    if others:
        raise GinsdError(f"there are {len(others) + 1:,} cascades, and only `locate` takes several")
    return read()


def read_cascades(
    source: str | Path | pd.DataFrame,
    graph: Graph,
    *,
    now: Moment | None = None,
    unlisted: Unlisted | None = None,
    dates: DateOrder | None = None,
    trust_times: bool = False,
    **columns: Column | None,
) -> dict[Hashable, Callable[[], Observation]]:
    """For each cascade, a call that makes its observation, or raises the fault that it has."""
    for name, value, kind in (("unlisted", unlisted, Unlisted), ("dates", dates, DateOrder)):
        if value is not None and value not in get_args(kind):
            raise unknown_name(f"{name} option", value, get_args(kind))
    for name in columns.keys() - ROLES:
        raise unknown_name("option", name, [*ROLES, "now", "unlisted", "dates", "trust_times"])
    given = {role: column for role, column in columns.items() if column is not None}
    sheet = Sheet(source, graph, given, now, dates)
    return {
        name: partial(_observation, sheet, name, unlisted, trust_times) for name in sheet.cascades
    }


def listed_names(path: str | Path) -> list[str]:
    """A file's nodes: those under a heading such as `node`, or else one a line."""
    content = read_content(path)
    table, header = read_table(content, partial(header_score, given={}))
    if header is not None:
        table = table.below(header)
    if not table.titles:
        return [line.strip().strip('"') for line in content.text().split("\n") if line.strip()]
    names = table.column(headed_roles(table.titles).get("node", [0])[0])
    return names[names != ""].tolist()


def _observation(
    sheet: Sheet, cascade: Hashable, unlisted: Unlisted | None, trust_times: bool
) -> Observation:
    rows, label = sheet.cascades[cascade], sheet.label
    if isinstance(rows, GinsdError):
        raise rows
    graph, rows = _with_strangers(sheet.graph, rows, label)
    states = _states(rows, graph.n_nodes, unlisted, label)
    timed = rows[rows["at"].notna()]
    if not trust_times:
        refuse_strays(timed["time"], timed["at"].to_numpy(), sheet.timeline, label)
    times = np.full(graph.n_nodes, np.nan)
    np.fmin.at(times, timed["number"].to_numpy(), timed["at"].to_numpy())
    parents = _parents(rows, states, times, label) if "parent" in rows else None
    with_end, timeline = from_earliest(np.append(times, sheet.end), sheet.timeline)
    recovered = np.isin(np.arange(graph.n_nodes), rows["number"][rows["recovered"]])
    return Observation(
        graph,
        states,
        with_end[:-1],
        parents,
        end=None if sheet.now is None else float(with_end[-1]),
        recovered=recovered if recovered.any() else None,
        timeline=timeline,
    )


def _with_strangers(graph: Graph, rows: pd.DataFrame, label: str) -> tuple[Graph, pd.DataFrame]:
    """Listed nodes that the graph lacks are added to it, without edges."""
    strangers = rows["number"].to_numpy() == MISSING
    if not strangers.any():
        return graph, rows
    if strangers.all():
        raise GinsdError(
            f"no node of {label} is in the graph. The observations name "
            f"{examples(rows['node'])}; the graph has {examples(all_names(graph))}."
        )
    lone = as_index(rows["node"][strangers]).unique()
    have = (
        "node has no edge in the graph, and is" if len(lone) == 1 else "nodes have no edge, and are"
    )
    log.warning(f"{label}: {len(lone):,} {have} kept: {examples(lone)}.")
    for name, number in (("node", "number"), ("parent", "teller")):
        if name in rows:
            places = lone.get_indexer(as_index(rows[name]))
            found = np.where(places < 0, rows[number], graph.n_nodes + places)
            rows = rows.assign(**{number: found})
    return with_lone_nodes(graph, lone.to_numpy()), rows


def _states(rows: pd.DataFrame, n: int, unlisted: Unlisted | None, label: str) -> np.ndarray:
    numbers, codes, timed = rows["number"].to_numpy(), rows["code"], rows["at"].notna()
    left_out = n - len(np.unique(numbers))
    if "state" not in rows and timed.any() and not timed.all():
        # A roster of everyone says nothing by listing a node; a list of those who heard does.
        meaning = "heard, at an unknown time" if left_out else "unknown, as every node is listed"
        log.warning(f"{label} has no states. A row without a time is taken as {meaning}.")
        codes = codes.where(timed | bool(left_out), UNKNOWN)
    yes, no = numbers[codes == HEARD], numbers[codes == NOT_HEARD]
    if not len(yes):
        raise GinsdError(f"nobody in {label} has heard the rumor, so there is no source")
    for number in np.intersect1d(yes, no)[:1]:
        own = rows[numbers == number]
        raise GinsdError(
            f"{label}: {own['node'].iloc[0]!r} has heard in row {own['code'].idxmax()}, "
            f"but has not in row {own['code'].idxmin()}"
        )
    if again := len(yes) - len(np.unique(yes)):
        log.warning(
            f"{label}: {again:,} of the rows repeat a node, whose earliest counts. "
            "If there are several cascades, name their column with --cascade."
        )
    rest = unlisted or ("unknown" if len(no) else "not-heard")
    states = np.full(n, UNKNOWN if rest == "unknown" else NOT_HEARD, np.int8)
    states[numbers], states[yes], states[no] = UNKNOWN, HEARD, NOT_HEARD
    if left_out:
        meaning = "unknown" if rest == "unknown" else "not having heard"
        why = f"it lists {'some' if len(no) else 'none'} who have not heard; --unlisted overrides"
        log.warning(
            f"{label} leaves out {left_out:,} of the nodes. They are taken as {meaning}"
            + ("." if unlisted else f" ({why}).")
        )
    return states


def _parents(
    rows: pd.DataFrame, states: np.ndarray, times: np.ndarray, label: str
) -> np.ndarray | None:
    """Of a node's rows, the earliest says who told it. An unlisted teller has heard."""
    denied = rows["number"][rows["code"] == NOT_HEARD]
    gap = rows["parent"].astype(TEXT).str.lower().isin([*GAPS, "unknown", "-1"])
    rows = rows[~(gap & (rows["teller"] == MISSING)) & (rows["teller"] != rows["number"])]
    rows = rows[(rows["code"] != NOT_HEARD) & ~(rows["at"] > times[rows["number"]])]
    rows = rows.sort_values("at", kind="stable").drop_duplicates("number").sort_index()
    dropped = (rows["teller"] == MISSING) | rows["teller"].isin(denied)
    if dropped.any():
        log.warning(
            f"{label}: parents are ignored that are not in the graph or have not heard: "
            f"{dropped.sum():,}, from row {dropped.idxmax()} on."
        )
    nodes, tellers = rows["number"][~dropped].to_numpy(), rows["teller"][~dropped].to_numpy()
    states[tellers[states[tellers] == NOT_HEARD]] = HEARD
    parents = np.full(len(states), NO_PARENT, np.int32)
    parents[nodes] = tellers
    return parents if len(nodes) else None
