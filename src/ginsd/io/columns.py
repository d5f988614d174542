"""A table of text, how its columns are named, and the stop when it is unclear which is which."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from ginsd.errors import GinsdError
from ginsd.io.cells import TEXT, examples, refuse, without_gaps

Column = str | int  # a heading, or a number from 1

HEADER_ROWS = 50  # how far down a header is looked for
_SAMPLE_ROWS = 20_000
_SHOWN_COLUMNS = 40


def heading(title: str) -> str:
    """A title without its case, punctuation or remark: ` Time (UTC)` is `time`."""
    return re.sub(r"(?s)[(\[].*|[\W_]", "", title.casefold())


def is_number(column: Column) -> bool:
    return str(column).isdecimal()


def find_title(titles: list[str], wanted: str) -> int | None:
    """The place of that very title, else of the only one that is spelt almost like it."""
    places = [i for i, title in enumerate(titles) if title == wanted]
    places = places or [i for i, title in enumerate(titles) if heading(title) == heading(wanted)]
    return places[0] if len(places) == 1 else None


@dataclass(eq=False)
class Table:
    label: str  # for messages
    cells: pd.DataFrame  # trimmed text, by place from 0; the index is the row that an editor shows
    titles: list[str] = field(default_factory=list)  # one for each column, or none
    comments: list[str] = field(default_factory=list)
    delimiter: str = ""  # if it was text
    objects: pd.DataFrame | None = None  # the user's own values, if it was a DataFrame

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return self.cells.shape[1]

    def column(self, place: int | None) -> pd.Series:
        """Blank where there is no such column."""
        if place is None or place >= self.width:
            return pd.Series("", self.cells.index, TEXT)
        return self.cells[place]

    def top(self) -> list[list[str]]:
        return self.cells.iloc[:HEADER_ROWS].to_numpy().tolist()

    @cached_property
    def samples(self) -> list[pd.Series]:
        """Each column's values in rows from all over the table, to see what it holds."""
        rows = self.cells.iloc[:: len(self) // _SAMPLE_ROWS + 1]
        return [without_gaps(cells) for _, cells in rows.items()]

    @cached_property
    def is_keyed(self) -> bool:
        """Whether no two rows begin alike, as with row numbers or an adjacency list."""
        return self.samples[0].is_unique and self.column(0).is_unique

    def first_full_row(self) -> int:
        """Past any title. A header may leave one cell blank, above the rows' numbers."""
        filled = (self.cells.iloc[:HEADER_ROWS] != "").sum(axis=1).to_numpy()
        return int((filled >= max(filled.max() - 1, min(filled.max(), 2))).argmax())

    def below(self, header: int) -> Table:
        """The rows under that one, which gives the titles."""
        titles, cells = self.cells.iloc[header].tolist(), self.cells.iloc[header + 1 :]
        last = max(place for place, title in enumerate(titles) if title)
        repeats = cells[last] == titles[last]  # as files do that were joined end to end
        if repeats.any():
            cells = cells[~(cells == titles).all(axis=1)]
        if self.delimiter:
            problem = (
                "lies beyond the header's columns. Quote any cell that holds the delimiter, "
                "and give each column a title. An adjacency list is not read."
            )
            for place in range(last + 1, self.width):
                refuse(cells[place], cells[place] != "", self.label, problem)
        return replace(self, cells=cells, titles=titles)

    def find(self, column: Column) -> int:
        """The place of a column that the user names."""
        place = (
            int(column) - 1 if is_number(column) else find_title(self.titles, str(column).strip())
        )
        if place is None or not 0 <= place < self.width:
            raise self.stop(f"unknown column {column!r}: no one column has that heading or number.")
        return place

    def title(self, place: int) -> str:
        return self.titles[place] if self.titles and self.titles[place] else f"column {place + 1}"

    def is_untitled(self, place: int) -> bool:
        """As R and pandas leave the rows' numbers."""
        return bool(self.titles) and not self.titles[place]

    def option(self, *places: int) -> str:
        """How to name these columns on a command line."""
        titles = [self.titles[place] if self.titles else "" for place in places]
        clear = all(re.fullmatch(r"[^\W\d][\w .()/-]*", title) for title in titles)
        if (
            places
            and clear
            and [find_title(self.titles, title) for title in titles] == list(places)
        ):
            return shlex.quote(",".join(titles))
        return ",".join(str(place + 1) for place in places)

    def stop(self, *doubts: str, add: str = "") -> GinsdError:
        """An error that shows the columns, and ends with the options to `add`."""
        titles = [repr(title[:40]) for title in self.titles] or [""] * self.width
        room = max(map(len, titles), default=0)
        lines = [f"{self.label}: {' '.join(doubts)} Its columns are:"]
        for place, title in enumerate(titles[:_SHOWN_COLUMNS]):
            lines.append(f"  {place + 1:>2}  {title:<{room}}  {examples(self.samples[place])}")
        return GinsdError("\n".join([*lines, f"If that is right, add {add}"] if add else lines))
