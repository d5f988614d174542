"""Edge lists, as SNAP, KONECT, Gephi, NetworkX, R, pandas and spreadsheets write them."""

import logging
import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ginsd.errors import GinsdError
from ginsd.io import limits
from ginsd.io.cells import (
    GAPS,
    all_match,
    as_integers,
    as_seen,
    check_names,
    examples,
    loose_names,
    refuse,
)
from ginsd.io.columns import Table, heading
from ginsd.io.edge_columns import Ends, find_ends, header_score, konect_kind, split_ends
from ginsd.io.edges import WEIGHT, Edges
from ginsd.io.files import Content
from ginsd.io.tables import read_table

log = logging.getLogger(__name__)

# Gephi writes its Type column in the user's language.
_DIRECTION = r"(?i:dirig|dirett|direcion|orient[aeéo]|gericht|skierow|yönl|ориент|направ|向)"


def read_edge_list(content: Content, ends: Ends | None, directed: bool | None) -> Edges:
    wanted = split_ends(ends)
    table, header = read_table(content, partial(header_score, ends=wanted), comments=True)
    konect = konect_kind(table)
    if not len(table):
        _check_comments(table, table.column(0))
        raise GinsdError(f"{table.label} is empty: it holds no edges")
    table, tail, head = find_ends(_with_attributes_apart(table), header, wanted)
    if "dynamic" in konect and (table.column(2) == "-1").any():
        raise GinsdError(f"{table.label} adds and removes edges over time. Give those of one time.")

    names = pd.concat([table.column(tail), table.column(head)])
    _check_node_limit(names, table.label)
    if "bip" in konect:
        log.warning(f"{table.label} numbers its sides apart, so nodes are L1, ... and R1, ...")
        names = np.repeat(["L", "R"], len(table)) + names
    names = names.iloc[np.arange(len(names)).reshape(2, -1).T.ravel()]  # in reading order
    codes, nodes = _number_nodes(names, table.label)
    _check_comments(table, nodes)
    whole = (codes[0::2] >= 0) & (codes[1::2] >= 0)
    if not whole.any():
        raise GinsdError(f"{table.label} holds no edges. Each row needs two node names.")
    _report_lone_names(names[(codes >= 0) & ~whole.repeat(2)], table.label)

    values = {
        WEIGHT if i == 2 and not table.titles else table.title(i): cells[whole].rename_axis("row")
        for i, cells in enumerate(map(table.column, range(table.width)))
        if i not in (tail, head) and not table.is_untitled(i)
    }
    one_way = True if "asym" in konect else _pop_directions(values, table, directed)
    said_directed = bool(table.comments) and table.comments[0].startswith("# Directed")
    # A file that lists each edge both ways has the same tails as heads, and loses nothing.
    if said_directed and directed is None and codes[0::2].sum() != codes[1::2].sum():
        log.warning(f"{table.label} calls itself directed, but is undirected without --directed.")
    return Edges(nodes.to_numpy(object), codes[0::2][whole], codes[1::2][whole], one_way, values)


def _with_attributes_apart(table: Table) -> Table:
    """NetworkX ends each row with a dictionary, which is cut wherever it holds the delimiter."""
    if table.titles or not all_match(table.column(2).iloc[:1000], r"\{(?:\}|'.*)"):
        return table
    text = table.column(2)
    for place in range(3, table.width):
        text = text + table.delimiter + table.column(place)
    keys = dict.fromkeys(re.findall(r"'([^']+)':", "".join(text[text != "{}"].iloc[:1000])))
    cells = table.cells[[0, 1]]
    for place, key in enumerate(keys, 2):
        value = rf"^.*'{re.escape(key)}': ?(?:np\.\w+\()?([^,)}}]*).*$|^.*$"
        cells = cells.join(text.str.replace(value, r"\1", regex=True).rename(place))
    return replace(table, cells=cells, titles=["source", "target", *keys])


def _check_node_limit(names: pd.Series, label: str) -> None:
    """Names are counted by their last letter: all at once, too many would exhaust the memory."""
    if len(names) > limits.MAX_NODES:
        last = names.str[-1:]
        count = sum(names[(last == letter).to_numpy(bool)].nunique() for letter in last.unique())
        limits.check_limit(count, limits.MAX_NODES, "nodes", label)


def _number_nodes(names: pd.Series, label: str) -> tuple[np.ndarray, pd.Series]:
    """Each name's node by first appearance, or -1 for a gap; and the nodes' names, by first row."""
    codes, _ = pd.factorize(names.array)
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
    nodes = names.iloc[firsts]
    if nodes.str.isdigit().all():
        return codes, nodes
    check_names(nodes, label)
    gaps, spelt = nodes.str.lower().isin(GAPS), as_integers(nodes)
    if (gaps | spelt.str.isdigit()).all():  # among numbers NA is no name, and 7.0 is 7
        nodes = spelt = spelt.mask(gaps)
    else:
        if len(named := nodes[gaps & (nodes != "")]):
            log.warning(f"{label}: {examples(named)} is read as a name. Leave a gap blank.")
        spelt = as_seen(nodes).mask(nodes == "")
        _report_twins(spelt.dropna(), label)
    if spelt.equals(names.iloc[firsts]):
        return codes, nodes
    return pd.factorize(spelt)[0][codes], nodes[(spelt.notna() & ~spelt.duplicated()).to_numpy()]


def _pop_directions(
    values: dict[str, pd.Series], table: Table, directed: bool | None
) -> np.ndarray | None:
    """Which edges are arcs, if a column such as Gephi's Type says so."""
    for title, cells in values.items():
        top = cells.iloc[:100]
        if all_match(top, "(?i:directed|undirected|mutual|)") and (top != "").any():
            return (values.pop(title).str.lower() == "directed").to_numpy(bool)
        flagged = heading(title) in ("directed", "isdirected")
        if directed is None and (flagged or all_match(top, f".*{_DIRECTION}.*")):
            doubt = f"{title!r} seems to give the edges a direction. If not, --undirected says so."
            raise table.stop(doubt, add="--directed")
    return None


def _check_comments(table: Table, nodes: pd.Series) -> None:
    """Among hashtags, `#news bob` may well be an edge."""
    row = rf"\s*[#%]\w.*[{table.delimiter if len(nodes) else ',;| '}\t]"
    doubtful = [line for line in table.comments if re.match(row, line)]
    if doubtful and (nodes.empty or nodes.str.startswith("#").any()):
        raise GinsdError(
            f"{table.label}: the line {doubtful[0]!r} could be a comment or an edge. Put names "
            'that begin with # in "quotes", or a space after the # of a comment.'
        )
    if doubtful:
        log.warning(
            f"{table.label}: skipped as comments: {examples(doubtful)}. "
            'If # begins a name, "quote" it.'
        )


def _report_lone_names(lone: pd.Series, label: str) -> None:
    delimited = lone.str.contains(r"[\t;,|]|^\d+ +\d+(?: |$)")
    refuse(lone, delimited, label, "is not delimited like the other rows")
    if len(lone):
        log.warning(
            f"{label}: rows with one name give a node but no edge: {len(lone):,}, "
            f"from row {lone.index[0]} on ({examples(lone)})."
        )


def _report_twins(names: pd.Series, label: str) -> None:
    keys = loose_names(names)
    repeated = keys[keys.duplicated() & ~names.duplicated()]
    if len(repeated):
        twins = names[(keys == repeated.iloc[0]).to_numpy(bool)]
        log.warning(
            f"{label}, row {repeated.index[0]}: {examples(twins)} are spelt almost alike, and are "
            f"kept as separate nodes (cases in all: {len(repeated):,})."
        )
