"""Which columns of a table hold the nodes, states, times and parents, and tell cascades apart.

Headings say so, or the user does. What the cells look like never picks a column: it only stops the
reading, when a column that may matter would go unread.
"""

import logging
import re
from collections.abc import Mapping

import pandas as pd

from ginsd.graph import Graph
from ginsd.io.cells import CLOCK, DATE, NUMBER, examples, loose_names
from ginsd.io.columns import Column, Table, find_title, heading, is_number
from ginsd.io.names import spelt_names
from ginsd.io.states import STATES, state_words

log = logging.getLogger(__name__)

NONE = "none"  # in place of a column: the table has no such column

# Each role's headings, best first.
_HEADINGS = {
    "node": ("node", "nodes", "nodeid", "id", "userid", "user", "username", "person", "name"),
    "state": ("state", "status", "heard", "infected"),
    "time": ("time", "times", "timestamp", "datetime", "when", "heardat", "step", "date"),
    "parent": ("parent", "parentid", "toldby", "heardfrom", "infectedby", "infector"),
}
ROLES = (*_HEADINGS, "cascade")
_CASCADE_HEADINGS = ("cascade", "rumor", "rumour", "outbreak")
_ABOUT_TIME = r"(?i)time|date|onset|day|week|hour|step|round|iter|tick|epoch|(?:\b|_)(?:at|ts?)\b"
_IF_NOT = "(if not, the option takes `none`)"

Given = Mapping[str, Column]  # by role
Places = dict[str, list[int]]  # by role; a time may be a date and a clock in two columns
Doubt = tuple[str, list[int]] | None  # a sentence, and the columns to propose


def headed_roles(titles: list[str]) -> Places:
    headings = list(map(heading, titles))
    found = {role: [w for w in words if w in headings] for role, words in _HEADINGS.items()}
    return {role: [headings.index(words[0])] for role, words in found.items() if words}


def header_score(titles: list[str], given: Given) -> int:
    """A header names the nodes' column, or one that the user has named."""
    named = [str(c).split(",")[0] for c in given.values() if c != NONE and not is_number(c)]
    found = sum(find_title(titles, name) is not None for name in named)
    usual = headed_roles(titles)
    return 2 * found + len(usual) if found or "node" in usual else 0


def find_roles(
    table: Table, header: int | None, given: Given, graph: Graph
) -> tuple[Table, Places]:
    """The rows below the header, and their columns by role."""
    if header is None and not table.titles:
        first = table.first_full_row()
        names = loose_names(spelt_names(graph))
        header = None if _count_nodes(table.cells.iloc[first], names) else first
    table = table if header is None else table.below(header)
    places, doubts = _named_places(table, given), {}
    for role, check in _CHECKS.items():
        if role not in given and (doubt := check(table, places, graph)):
            sentence, places[role] = doubt
            doubts[sentence] = f"--{role} {table.option(*places[role]) or NONE}"
    if doubts:
        raise table.stop(*doubts, add=" ".join(doubts.values()))
    if unread := [table.title(i) for i in _unread(table, places) if not table.is_untitled(i)]:
        options = "--node, --state, --time and --parent say which columns to read"
        log.warning(f"{table.label}: {examples(unread, 20)} went unread. {options}.")
    return table, {role: found for role, found in places.items() if found}


def _named_places(table: Table, given: Given) -> Places:
    places: Places = {}
    for role, column in given.items():
        parts = str(column).split(",", 1) if role == "time" else [column]
        parts = [column] if column in table.titles else parts
        places[role] = [] if column == NONE and role != "node" else list(map(table.find, parts))
    taken = {place for found in places.values() for place in found}
    headings = ["" if i in taken else heading(title) for i, title in enumerate(table.titles)]
    for role, (place,) in headed_roles(headings).items():
        if role not in given:
            if headings.count(headings[place]) > 1:
                doubt = f"two columns are called {table.title(place)!r}."
                raise table.stop(doubt, add=f"--{role} {place + 1}")
            places[role] = [place]
            if role == "time" and "date" in headings and _holds(table, place, CLOCK):
                places[role] = list(dict.fromkeys([headings.index("date"), place]))
    return places


def _doubt_node(table: Table, places: Places, graph: Graph) -> Doubt:
    headed, unread = places.get("node", []), _unread(table, places)
    if headed:
        unread = [i for i in unread if not (table.is_untitled(i) and _counts_rows(table, i))]
    if headed and (heading(table.title(headed[0])) == "node" or not unread):
        return None
    names = loose_names(spelt_names(graph))
    counts = {i: _count_nodes(table.samples[i], names) for i in [*headed, *unread]}
    likely = [i for i in counts if 2 * counts[i] > max(counts.values())]
    if headed and likely in ([], headed):
        return None
    lacking = "" if headed else "it needs a header with a column called node. "
    if not likely:
        raise table.stop(f"{lacking}No column holds nodes of the graph. If one does, use --node.")
    # Row numbers may match a graph's ids by chance.
    best = max(likely, key=lambda i: (not _counts_rows(table, i), counts[i]))
    return f"{lacking}{_titles(table, likely)} could hold the nodes.", [best]


def _doubt_cascade(table: Table, places: Places, graph: Graph) -> Doubt:
    nodes = table.column(places["node"][0])
    for place in _unread(table, places):
        groups = table.column(place)
        named = heading(table.title(place)).removesuffix("id") in _CASCADE_HEADINGS
        repeats_within = pd.concat([nodes, groups], axis=1).duplicated().sum()
        parts = 2 * repeats_within < nodes.duplicated().sum() and not _holds(table, place, DATE)
        if groups.nunique() > 1 and (named or (parts and 2 * groups.nunique() <= len(groups))):
            return f"{_titles(table, [place])} seems to tell cascades apart {_IF_NOT}.", [place]
    return None


def _doubt_state(table: Table, places: Places, graph: Graph) -> Doubt:
    words = [state_words(values) for values in table.samples]
    headed = _filled(table, places, "state")
    if headed and words[headed[0]].isin(STATES).any():
        return None
    for place in _unread(table, places):
        counts = (words[place] == "2").any() or re.search(_ABOUT_TIME, table.title(place))
        steps = counts and words[place].str.isdigit().all() and not _filled(table, places, "time")
        if words[place].isin(STATES).all() and not steps and not _says_nothing(table, place):
            return f"{_titles(table, [place])} could hold the states {_IF_NOT}.", [place]
    if not headed:
        return None
    cells = table.samples[headed[0]]
    doubt = f"In row {cells.index[0]}, {cells.iloc[0]!r} is not a state, such as yes or no."
    return f"{doubt} Without that column, a row means that its node has heard.", []


def _doubt_time(table: Table, places: Places, graph: Graph) -> Doubt:
    headed, unread = _filled(table, places, "time"), _unread(table, places)
    rivals = [i for kind in (DATE, CLOCK) for i in unread if _holds(table, i, kind)]
    if not headed:
        varied = [i for i in unread if not _says_nothing(table, i)]
        named = [i for i in varied if re.search(_ABOUT_TIME, table.title(i))]
        rivals += [i for i in named if _holds(table, i, r".*\d.*")]
        rivals += [i for i in varied if _holds(table, i, NUMBER)]
    elif heading(table.title(headed[-1])) == "time":  # enough, unless it lacks the day
        whole = len(headed) > 1 or not _holds(table, headed[0], CLOCK)
        days = [i for i in unread if heading(table.title(i)) in ("date", "day")]
        rivals = days if whole else rivals + days
    if not rivals:
        return None
    found = list(dict.fromkeys(headed + rivals))
    dates, clocks = ([i for i in found if _holds(table, i, kind)] for kind in (DATE, CLOCK))
    proposed = [dates[0], clocks[0]] if dates and clocks else found[:1]
    return f"{_titles(table, found)} could hold the times {_IF_NOT}.", proposed


_CHECKS = {
    "node": _doubt_node,
    "cascade": _doubt_cascade,
    "state": _doubt_state,
    "time": _doubt_time,
}


def _unread(table: Table, places: Places) -> list[int]:
    read = {place for found in places.values() for place in found}
    return [i for i, values in enumerate(table.samples) if i not in read and len(values)]


def _filled(table: Table, places: Places, role: str) -> list[int]:
    return [place for place in places.get(role, []) if len(table.samples[place])]


def _titles(table: Table, places: list[int]) -> str:
    return " or ".join(repr(table.title(place)) for place in places[:6])


def _holds(table: Table, place: int, pattern: str) -> bool:
    values = table.samples[place].iloc[:1000]
    return 2 * values.str.fullmatch(f"(?:{pattern})").sum() > len(values)


def _count_nodes(cells: pd.Series, names: pd.Series) -> int:
    return int(names.isin(loose_names(cells).unique()).sum())


def _counts_rows(table: Table, place: int) -> bool:
    top = table.column(place).iloc[:1000].tolist()
    return any(top == [str(first + n) for n in range(len(top))] for first in (0, 1))


def _says_nothing(table: Table, place: int) -> bool:
    """The rows' own ids, or one value throughout."""
    ids = table.is_untitled(place) or heading(table.title(place)) in (*_HEADINGS["node"], "index")
    return ids or table.column(place).nunique() == 1
