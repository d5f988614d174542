"""Who heard, when and from whom: a user's table becomes an Observation."""

import logging
from pathlib import Path
from typing import Literal, get_args

import numpy as np
import pandas as pd

from ginsd.errors import GinsdError, unknown_name
from ginsd.graph import Graph
from ginsd.io.cells import examples, refuse
from ginsd.io.names import MISSING, all_names, find_nodes, with_lone_nodes
from ginsd.io.observation_tables import frame_table, read_table
from ginsd.io.times import DateOrder, Moment, parse_times
from ginsd.observation import HEARD, NO_PARENT, NOT_HEARD, UNKNOWN, Observation

log = logging.getLogger(__name__)

Unlisted = Literal["not-heard", "unknown"]

_BLANK = ["", "?", "-", "–", "—", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown"]
_YES = ["1", "+1", "yes", "y", "true", "t", "heard", "infected"]
_NO = ["-1", "−1", "no", "n", "false", "f", "not heard", "not-heard", "uninfected", "susceptible"]
_RECOVERED = ["2", "recovered", "removed"]
_NO_TIME = ["-1", "-1.0", "inf", "never"]  # -1 is the paper's time for all who are not seen to hear


def read_observations(
    source: str | Path | pd.DataFrame,
    graph: Graph,
    *,
    now: Moment | None = None,
    unlisted: Unlisted | None = None,
    dates: DateOrder | None = None,
) -> Observation:
    """Read a CSV, TSV or xlsx file, or a DataFrame: `node`, and any of `state`, `time`, `parent`.

    Nodes that the table leaves out have not heard, unless it lists some who have not: then they
    are unknown. `unlisted` overrides that, and `dates` settles 03/04/2026. Times count from the
    earliest. The result's graph also holds the listed nodes that have no edge.
    """
    for name, value, kind in (("unlisted", unlisted, Unlisted), ("dates", dates, DateOrder)):
        if value is not None and value not in get_args(kind):
            raise unknown_name(f"{name} option", value, get_args(kind))
    if isinstance(source, pd.DataFrame):
        label = "the observations"
        table = frame_table(source, label)
    else:
        table, label = read_table(source)
    table = table[(table != "").any(axis=1)]
    for _, cells in table[table["node"] == ""].items():
        refuse(cells, cells != "", label, "stands in a row that names no node")
    graph, nodes = _place(table["node"], graph, label)
    table = table.assign(number=nodes, time=_given_times(table))
    table = table.assign(code=_row_states(table, graph, label))
    states = _node_states(table, graph.n_nodes, unlisted, label)
    heard = table[table["code"] == HEARD]
    timed = heard["time"] != ""
    clock = np.full(len(heard), np.nan)
    cells, end = heard["time"][timed], None
    if now is not None:
        if cells.empty:
            raise GinsdError(f"--now needs times to compare with, and {label} has none")
        cells = pd.concat([cells, pd.Series([str(now)], ["now"], cells.dtype)])
    values, timeline = parse_times(cells, label, dates)
    if now is not None:
        values, end = values[:-1], float(values[-1])
        refuse(cells[:-1], values > end, label, f"is later than --now, {now}")
    clock[timed.to_numpy(bool)] = values
    times = np.full(graph.n_nodes, np.nan)
    np.fmin.at(times, heard["number"].to_numpy(), clock)
    parents = None
    if "parent" in table:
        parents = _parents(heard.assign(clock=clock), graph, states, times, label)
    recovered = np.zeros(graph.n_nodes, bool)
    if "state" in table:
        recovered[table["number"][table["state"].str.lower().isin(_RECOVERED)]] = True
    stopped = recovered if recovered.any() else None
    return Observation(graph, states, times, parents, end=end, recovered=stopped, timeline=timeline)


def _place(names: pd.Series, graph: Graph, label: str) -> tuple[Graph, np.ndarray]:
    nodes = find_nodes(graph, names, label)
    strangers = nodes == MISSING
    if not strangers.any():
        return graph, nodes
    if strangers.all():
        raise GinsdError(
            f"no node of {label} is in the graph. The observations name {examples(names)}; "
            f"the graph has {examples(all_names(graph))}."
        )
    last = names[-1:].map(str)
    summary = strangers[-1:] & last.str.fullmatch(r"(?i)(grand )?totals?|sum|average")
    refuse(last, summary, label, "is not in the graph. If this row sums up the others, remove it.")
    codes, lone = pd.factorize(names[strangers].to_numpy(object))
    nodes[strangers] = graph.n_nodes + codes
    noun = (
        "node has no edge in the graph, and is" if len(lone) == 1 else "nodes have no edge, and are"
    )
    log.warning(f"{label}: {len(lone):,} {noun} kept: {examples(lone)}.")
    return with_lone_nodes(graph, lone), nodes


def _given_times(table: pd.DataFrame) -> pd.Series:
    cells = table.get("time", pd.Series("", table.index, "string[pyarrow]"))
    return cells.mask(cells.str.lower().isin(_BLANK), "")


def _row_states(table: pd.DataFrame, graph: Graph, label: str) -> np.ndarray:
    timed = (table["time"] != "").to_numpy(bool)
    if "state" not in table:
        if timed.all() or not timed.any():
            return np.full(len(table), HEARD)
        # A roster of everyone says nothing by listing a node; a list of those who heard does.
        roster = table["number"].nunique() == graph.n_nodes
        meaning = "unknown, as every node is listed" if roster else "heard, at an unknown time"
        log.warning(f"{label} has no state column. A row without a time is taken as {meaning}.")
        return np.where(timed | (not roster), HEARD, UNKNOWN)
    words = table["state"].str.lower().str.replace(r"[.,]0+$", "", regex=True)
    problem = "is not a state. Use yes, no or a blank (or 1 and 0, or 1, -1 and 0)."
    refuse(table["state"], ~words.isin([*_YES, *_RECOVERED, *_NO, *_BLANK, "0"]), label, problem)
    no = _NO if words.isin(["-1", "−1"]).any() else [*_NO, "0"]
    codes = np.select([words.isin(_YES + _RECOVERED), words.isin(no)], [HEARD, NOT_HEARD], UNKNOWN)
    fillers = _NO_TIME
    if (codes == NOT_HEARD).sum() > 1 and (table["time"][codes == NOT_HEARD] == "0").all():
        fillers = [*fillers, "0"]
    timed = timed & ~table["time"].str.lower().isin(fillers).to_numpy(bool)
    problem = "is the time of a node that has not heard. Clear the time, or change the state."
    refuse(table["time"], timed & (codes == NOT_HEARD), label, problem)
    return np.where(timed, HEARD, codes)


def _node_states(table: pd.DataFrame, n: int, unlisted: Unlisted | None, label: str) -> np.ndarray:
    yes, no = (table[table["code"] == code] for code in (HEARD, NOT_HEARD))
    if yes.empty:
        raise GinsdError(f"nobody in {label} has heard the rumor, so there is nothing to trace")
    torn = yes[yes["number"].isin(no["number"])]
    if len(torn):
        denial = no.index[no["number"] == torn["number"].iloc[0]][0]
        raise GinsdError(
            f"{label}: {torn['node'].iloc[0]!r} has heard in row {torn.index[0]}, "
            f"but has not in row {denial}"
        )
    rest = unlisted or ("unknown" if len(no) else "not-heard")
    states = np.full(n, UNKNOWN if rest == "unknown" else NOT_HEARD, np.int8)
    states[table["number"]] = UNKNOWN
    states[yes["number"]] = HEARD
    states[no["number"]] = NOT_HEARD
    if left_out := n - table["number"].nunique():
        meaning = "unknown" if rest == "unknown" else "not having heard"
        why = f"it lists {'some' if len(no) else 'none'} who have not heard; --unlisted overrides"
        log.warning(
            f"{label} leaves out {left_out:,} of the nodes. They are taken as {meaning}"
            + ("." if unlisted else f" ({why}).")
        )
    return states


def _parents(
    heard: pd.DataFrame, graph: Graph, states: np.ndarray, times: np.ndarray, label: str
) -> np.ndarray | None:
    """Of a node's rows, the earliest says who told it. A teller that cannot be one is dropped."""
    rows = heard[~(heard["clock"] > times[heard["number"]]) & (heard["parent"] != "")]
    rows = rows.sort_values("clock", kind="stable").drop_duplicates("number").sort_index()
    tellers = find_nodes(graph, rows["parent"], label)
    nodes = rows["number"].to_numpy()
    blank = rows["parent"].map(str).astype(str).str.lower().isin([*_BLANK, "-1"]).to_numpy(bool)
    given = ~(blank & (tellers == MISSING)) & (tellers != nodes)
    possible = given & (tellers != MISSING) & (states[tellers] != NOT_HEARD)
    if (dropped := given & ~possible).any():
        log.warning(
            f"{label}: parents are ignored that are not in the graph or have not heard: "
            f"{dropped.sum():,}, from row {rows.index[dropped][0]} on."
        )
    parents = np.full(graph.n_nodes, NO_PARENT, np.int32)
    parents[nodes[possible]] = tellers[possible]
    return parents if possible.any() else None
