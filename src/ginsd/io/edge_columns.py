"""Where an edge list's edges begin, and which two columns are their ends."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import pandas as pd

from ginsd.errors import GinsdError
from ginsd.io.cells import DATE, GAPS, NUMBER, all_match, examples
from ginsd.io.columns import HEADER_ROWS, Column, Table, find_title, heading, is_number
from ginsd.io.edges import WEIGHT
from ginsd.io.tables import SPACES

log = logging.getLogger(__name__)

Ends = str | Sequence[Column]  # `A,B`, or the two

_VALUE = f"{NUMBER}%?|{DATE}"
_NOUN = "(?:node|user|person|vertex|account|actor|name|id)"
_PAIRS = [
    (f"{_NOUN}*(?:{tail}){_NOUN}*", f"{_NOUN}*(?:{head}){_NOUN}*")
    for tail, head in [
        ("source|src", "target|tgt|trg|dst|dest|destination"),
        ("from", "to"),
        ("sender", "receiver|recipient"),
        ("tail", "head"),
        ("ego", "alter"),
    ]
] + [(f"{_NOUN}+[1a]", f"{_NOUN}+[2b]"), ("u", "v"), ("i", "j")]
_TITLE = (
    rf"(?:{_NOUN}|source|target|case|friend|contact|neighbou?r|follow(?:e[der]|ing)|weight)+\d?"
)


def split_ends(ends: Ends | None) -> list[str]:
    parts = [] if ends is None else ends.split(",") if isinstance(ends, str) else ends
    names = [str(part).strip() for part in parts]
    if ends is not None and (len(names) != 2 or names[0] == names[1] or not all(names)):
        raise GinsdError(f"--ends takes two columns, such as from,to or 2,3, not {ends!r}")
    return names


def header_score(titles: list[str], ends: list[str]) -> int:
    if named := [end for end in ends if not is_number(end)]:
        return all(find_title(titles, end) is not None for end in named)
    return bool(_headed_ends(titles))


def konect_kind(table: Table) -> list[str]:
    """The words of KONECT's first line, such as `% asym unweighted`."""
    words = table.comments[0].replace("%", "% ").split() if table.comments else []
    return words if words[:2] in (["%", "sym"], ["%", "asym"], ["%", "bip"]) else []


def find_ends(table: Table, header: int | None, ends: list[str]) -> tuple[Table, int, int]:
    """The rows that hold edges, and the places of their tails and heads."""
    if header is not None and all(map(is_number, ends)) and _mimics_header(table, header):
        header = None
    if header is None and not table.titles:
        header = _unknown_header(table, ends)
    if header is not None:
        table = _with_weight_titled(table, header).below(header)
    elif not table.titles:
        table = _with_comment_header(_without_counts(table))
    if ends:
        return table, table.find(ends[0]), table.find(ends[1])
    _refuse_adjacency_list(table)
    headed = _headed_ends(table.titles)
    if len(headed) > 1:
        doubt = "several pairs of columns could be the ends of an edge. One is named below."
        raise table.stop(doubt, add=f"--ends {table.option(*headed[-1])}")
    if headed:
        return table, *headed[0]
    _refuse_other_tables(table)
    if (likeliest := _likelier_ends(table)) is not None:
        doubt = "it is unclear which two columns are the ends of an edge."
        if not table.titles:
            doubt += " Give one edge a row: an adjacency list is not read."
        if table.delimiter == SPACES:
            doubt += " If names hold spaces, separate them by a comma or a tab."
        raise table.stop(doubt, add=f"--ends {table.option(*likeliest)}")
    return table, 0, 1


def _headed_ends(titles: list[str]) -> list[tuple[int, int]]:
    words = [(i, word) for i, word in enumerate(map(heading, titles)) if not word.isdigit()]

    def places(pattern: str) -> list[int]:
        return [i for i, word in words if re.fullmatch(pattern, word)]

    return [pair for tail, head in _PAIRS for pair in zip(places(tail), places(head), strict=False)]


def _with_weight_titled(table: Table, header: int) -> Table:
    """Numbers beyond `source,target` are weights, unless row names may have shifted the cells."""
    if table.top()[header][2:] == [""] and not table.is_keyed:
        weighted = all_match(table.column(2).iloc[header + 1 :], NUMBER)
        table.cells.iloc[header, 2] = WEIGHT if weighted else ""
    return table


def _mimics_header(table: Table, index: int) -> bool:
    """`user1,user2` and `u,v` are edges, where other rows hold `user3` or `v`."""
    row = table.top()[index]
    ends = next(iter(_headed_ends(row)), ())
    return all(re.fullmatch(r".|.*\d", row[end]) for end in ends) and _are_names(table, row, ends)


def _are_names(table: Table, row: list[str], places: Sequence[int]) -> bool:
    """Whether other rows hold those cells of this row, or the same with other digits."""
    others = table.cells[(table.column(0) != row[0]) | (table.column(1) != row[1])]
    columns = (others[i].iloc[:rows] for rows in (1000, None) for i in places)  # the top first
    shapes = "|".join(re.sub(r"\d+", r"\\d+", re.escape(row[i])) for i in places if row[i])
    return any(cells.str.fullmatch(f"(?:{shapes})").any() for cells in columns if shapes)


def _unknown_header(table: Table, ends: list[str]) -> int | None:
    """Headings that mean nothing to us still differ from the cells below them."""
    top, first = table.top(), table.first_full_row()
    row, rows = top[first], replace(table, cells=table.cells.iloc[first + 1 :])
    if table.width < 2 or not len(rows):
        return None
    if table.width > 2 and not row[0] and all(row[1:]) and rows.is_keyed:
        return first  # over the rows' numbers, as R and pandas write them
    if row[:2] == ["0", "1"] and not rows.column(0).str.isdigit().any():
        return first  # as pandas heads columns that have no names
    if any(re.fullmatch(_VALUE, cell) for cell in row) or _are_names(table, row, (0, 1)):
        return None
    wordy = [i for i, cells in enumerate(top[: first + 3]) if not any(map(str.isdigit, cells))]
    if all(all_match(table.column(i).iloc[wordy[-1] + 1 :], r"\d*") for i in (0, 1)):
        return wordy[-1]
    for title, values in zip(row, rows.samples, strict=True):
        over_values = title.lower() not in GAPS and all_match(values, _VALUE)
        if over_values or re.fullmatch(_TITLE, heading(title)):
            return first
    doubt = f"row {table.cells.index[first]} ({examples(row)}) could be a header or an edge."
    spaced = table.delimiter == SPACES and table.width > 2
    if ends or spaced or not all(re.fullmatch(r"[^\W\d][\w .]+", cell) for cell in row[:2]):
        log.warning(f"{table.label}: {doubt} It is read as an edge. If not, head it source,target.")
        return None
    headed = table.below(first)
    option = headed.option(*(_likelier_ends(headed) or (0, 1)))
    raise headed.stop(doubt, "If it is an edge, give the ends by number.", add=f"--ends {option}")


def _with_comment_header(table: Table) -> Table:
    """Such as SNAP's `# FromNodeId ToNodeId`."""
    for comment in table.comments[:HEADER_ROWS]:
        titles = re.split(r"[\s,;|]+", comment.strip("#% \t"))
        if len(titles) == table.width and _headed_ends(titles):
            return replace(table, titles=titles)
    return table


def _without_counts(table: Table) -> Table:
    """A first row `nodes edges` looks just like an edge."""
    counts = [cell for cell in table.top()[0] if cell]
    if counts[1:] != [str(len(table) - 1)] or not counts[0].isdecimal() or len(table) == 1:
        return table
    rows, nodes = replace(table, cells=table.cells.iloc[1:]), int(counts[0])
    names = pd.concat([rows.column(0), rows.column(1)]).drop_duplicates()
    last = int(names.astype(int).max()) if all_match(names, "[0-9]{1,9}") else None
    if nodes != len(names) and (last is None or nodes - last not in (0, 1)):
        return table
    if last is not None and len(rows) <= max(nodes, last + 1) and table.width == 2:
        raise GinsdError(
            f"{table.label}, row {table.cells.index[0]}: {' '.join(counts)!r} could be an edge, or "
            "the numbers of nodes and edges. Put # before it if it is a count, or a header row "
            "(source and target) above it if it is an edge."
        )
    log.info(f"{table.label}: row {table.cells.index[0]} counts the nodes and edges.")
    return rows


def _refuse_other_tables(table: Table) -> None:
    words = set(map(heading, table.titles or table.top()[0]))
    if "node" in words and {"state", "time", "parent"} & words:
        raise GinsdError(f"{table.label} holds observations, not edges. The graph comes first.")
    square = table.width > 2 and abs(len(table) - table.width) <= 1
    entry = r"[01](?:\.0)?|0[.,]\d+"
    if square and (
        table.titles[1:] == table.column(0).tolist()
        or all(all_match(cells.iloc[1:], entry) for cells in table.samples[1:])
    ):
        raise GinsdError(f"{table.label} looks like an adjacency matrix. Give one edge a row.")


def _refuse_adjacency_list(table: Table) -> None:
    """A node heads one row. Its neighbours fill further cells, or share the second."""
    second = table.column(1).iloc[:1000]
    if table.width > 2:
        ragged = (
            not table.titles and (table.column(table.width - 1) == "")[table.column(1) != ""].any()
        )
        listed = ragged and table.is_keyed and 2 in _name_columns(table)
    else:
        firsts = second.str.extract(r"^\W*(\w[^,;|'\" ]*)['\"]?[,;| ]")[0].dropna().unique()
        heads = table.column(0) if len(firsts) and table.is_keyed else second[:0]
        listed = 2 * heads.isin(firsts).sum() > len(firsts)
    if listed or second.str.match(r"\{[}']").any():  # NetworkX can give each neighbour a row
        raise GinsdError(
            f"{table.label} looks like an adjacency list, which is not read. Give one edge a row, "
            "under the header source,target."
        )


def _name_columns(table: Table) -> dict[int, set[str]]:
    """The values of each column that could hold nodes: not fractions, and not one constant."""
    return {
        place: set(values.unique())
        for place, values in enumerate(table.samples)
        if not values.str.fullmatch(r"-?\d*[.,]\d*[1-9]\d*(?:[Ee].*)?").any()
        and (place < 2 or values.nunique() > 1 or 0 < len(values) < len(table.samples[0]))
    }


def _likelier_ends(table: Table) -> tuple[int, int] | None:
    """The pair of columns to propose, unless the ends are plainly the first two.

    The two ends share many names. In `id,caller,callee` or `time,i,j`, other columns share more.
    """
    names = {} if table.width < 3 or konect_kind(table) else _name_columns(table)
    if len(names) < 2 or max(names) < 2:
        return None
    shared = {
        (a, b): len(names[a] & names[b]) / (len(names[a] | names[b]) or 1)
        for a, b in combinations(names, 2)
    }
    rival = max(share for pair, share in shared.items() if pair != (0, 1))
    spaced = table.delimiter == SPACES and not table.titles
    if shared.get((0, 1), 0) > 2 * rival and not (rival and table.is_keyed):
        return (0, 1) if spaced and not all_match(table.samples[2], _VALUE) else None
    # Row numbers share many ids by chance, so any other pair that shares some comes first.
    row_ids = table.is_keyed and all_match(table.samples[0], r"\d+")
    others = [pair for pair, share in shared.items() if 0 not in pair and share]
    return max(others if row_ids and others else reversed(shared), key=shared.__getitem__)
