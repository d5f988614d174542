"""A table of observations, parsed once for all the cascades that it holds."""

from collections.abc import Hashable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.io.cells import TEXT, BadRows, refuse, without_gaps
from ginsd.io.columns import Table
from ginsd.io.files import read_content
from ginsd.io.names import MISSING, find_nodes
from ginsd.io.observation_columns import Given, Places, find_roles, header_score
from ginsd.io.states import RECOVERED, parse_states, state_words
from ginsd.io.tables import frame_table, read_table
from ginsd.io.times import NOW, DateOrder, Moment, parse_times
from ginsd.observation import HEARD, NOT_HEARD

_NO_TIME = ["-1", "-1.0", "inf", "never"]  # -1 is the paper's time for all who are not seen to hear


class Sheet:
    """`cascades` has each one's rows, or its fault. Without such a column, the one key is None."""

    def __init__(
        self,
        source: str | Path | pd.DataFrame,
        graph: Graph,
        given: Given,
        now: Moment | None,
        dates: DateOrder | None,
    ) -> None:
        self.graph, self.now, self.dates = graph, now, dates
        if isinstance(source, pd.DataFrame):
            table, header = frame_table(source, "the observations"), None
        else:
            table, header = read_table(read_content(source), partial(header_score, given=given))
        self.label = table.label
        if not len(table):
            raise GinsdError(f"{self.label} is empty, so nobody in it has heard the rumor")
        rows = _rows_by_role(*find_roles(table, header, given, graph))
        self.cascades: dict[Hashable, pd.DataFrame | GinsdError] = {}
        if "cascade" not in rows or rows.empty:
            self.cascades[None] = self._parsed(rows)
        else:
            self._parse_cascades(rows)

    def _parse_cascades(self, rows: pd.DataFrame) -> None:
        """A bad row spoils its own cascade alone."""
        self.cascades = dict.fromkeys(rows["cascade"], rows[:0])
        while len(rows):
            try:
                refuse(rows["node"], rows["cascade"] == "", self.label, "stands in no cascade")
                self.cascades |= dict(iter(self._parsed(rows).groupby("cascade", sort=False)))
                return
            except BadRows as error:
                if NOW in error.rows:
                    raise
                bad = rows["cascade"][error.rows].drop_duplicates()
                for row, name in bad.items():
                    same = GinsdError(f"row {row} has the same fault as {error}")
                    self.cascades[name] = error if row == error.rows[0] else same
                rows = rows[~rows["cascade"].isin(bad)]

    def _parsed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows, with what their cells mean: `number`, `code`, `recovered`, `at`, `teller`."""
        label, names = self.label, rows["node"]
        for _, cells in rows[names == ""].filter(["state", "time", "parent"]).items():
            refuse(cells, cells != "", label, "stands in a row that names no node")
        numbers = find_nodes(self.graph, names, label)
        strangers = names[numbers == MISSING].astype(TEXT)
        delimited = strangers.str.contains(r"[\t;,|]") & rows["alone"][strangers.index]
        refuse(strangers, delimited, label, "is not delimited like the header")
        summary = strangers.str.fullmatch(r"(?i)(?:(?:grand )?totals?|sum|average)")
        problem = "is not in the graph. If this row sums up the others, remove it."
        refuse(strangers, summary & (strangers.index == rows.index.max()), label, problem)

        times = without_gaps(rows["time"])
        rows = rows.assign(number=numbers, code=HEARD, recovered=False, at=np.nan, teller=MISSING)
        if "state" in rows:
            rows["code"] = parse_states(rows["state"], label)
            rows["recovered"] = state_words(rows["state"]).isin(RECOVERED)
            codes, denied = rows["code"][times.index], rows["time"][rows["code"] == NOT_HEARD]
            fillers = [*_NO_TIME, "0"] if len(denied) > 1 and (denied == "0").all() else _NO_TIME
            times = times[(codes == HEARD) | ~times.str.lower().isin(fillers)]
            problem = "is the time of a node that has not heard. Clear it, or change the state."
            refuse(times, codes[times.index] == NOT_HEARD, label, problem)
            rows.loc[times.index, "code"] = HEARD
        rows.loc[times.index, "at"] = self._times(times)
        if "parent" in rows:
            named = rows["parent"] != ""
            rows.loc[named, "teller"] = find_nodes(self.graph, rows["parent"][named], label)
        return rows

    def _times(self, cells: pd.Series) -> np.ndarray:
        """Also sets the timeline, and `now` on it."""
        if self.now is None:
            times, self.timeline = parse_times(cells, self.label, self.dates)
            self.end = np.nan
            return times
        if cells.empty:
            raise GinsdError(f"--now needs times to compare with, and {self.label} has none")
        with_now = pd.concat([cells, pd.Series([str(self.now).strip()], [NOW], TEXT)])
        times, self.timeline = parse_times(with_now, self.label, self.dates)
        self.end = times[-1]
        refuse(cells, times[:-1] > self.end, self.label, f"is later than --now, {self.now}")
        return times[:-1]


def _rows_by_role(table: Table, places: Places) -> pd.DataFrame:
    """Names stay the user's own objects. `alone` marks the rows that fill one cell of several."""
    rows = pd.DataFrame({role: table.column(found[0]) for role, found in places.items()})
    day, *clock = map(table.column, places.get("time", [table.width]))
    rows["time"] = day
    if clock:
        rows["time"] = (day.str.removesuffix(" 00:00:00") + " " + clock[0]).str.strip()
    alone = ((table.cells != "").sum(axis=1) == 1) & (table.width > 1)
    comment = table.column(0).str.startswith("# ") & (alone | (places["node"] == [0]))
    wanted = (rows.drop(columns="cascade", errors="ignore") != "").any(axis=1) & ~comment
    if table.objects is not None:
        for role in {"node", "parent", "cascade"} & set(places):
            values = table.objects[places[role][0]]
            rows[role] = values.astype(object).where(values.notna(), "")
    return rows.assign(alone=alone)[wanted]
