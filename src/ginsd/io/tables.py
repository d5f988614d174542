"""One reader for every table, of edges or of observations: text, a workbook, Parquet, a DataFrame.

The caller says how well a row would serve as its header. That settles the delimiter, the sheet, and
how much stands above the table.
"""

import csv
import re
import zipfile
from collections.abc import Callable
from datetime import datetime, timedelta
from io import BytesIO, StringIO
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ginsd.errors import GinsdError
from ginsd.io import limits
from ginsd.io.cells import TEXT, as_text, examples
from ginsd.io.columns import HEADER_ROWS, Table
from ginsd.io.files import ZIP, Content
from ginsd.timeline import clock_text

HeaderScore = Callable[[list[str]], int]  # how many of the wanted columns a row names

SPACES = " "
_DELIMITERS = "\t;|,"  # the comma comes last, as it may be a decimal mark or part of a name
_BLANKS = " \t\n\xa0\u200b\u202f\ufeff"
_QUOTED = r'(?<![^\n\t,;| ])"(?:[^"]|"")*+"'
_COMMENT = r"^[ \t]*(?!#[A-Z/0]+[?!]|#N/A)[#%].*"  # not a spreadsheet's #REF!
_DECIMAL_COMMA = r"(?<!\S)-?\d+,\d+(?!\S)"
_WORKBOOKS = (ZIP, b"\xd0\xcf\x11\xe0")
_ROWS = pa.list_(pa.large_string())


def read_table(
    content: Content, score: HeaderScore, *, comments: bool = False
) -> tuple[Table, int | None]:
    """Every row, and which of them is the best header, if any scores."""
    if content.data.startswith(b"PAR1"):
        return _parquet_table(content), None
    if content.data.startswith(_WORKBOOKS):
        sheets = _workbook_tables(content)
    else:
        sheets = [_text_table(content, score, comments)]
    if not any(map(len, sheets)):
        return (sheets or [Table(content.label, pd.DataFrame())])[0], None
    sheets = list(filter(len, sheets))
    scores = [[score(row) for row in sheet.top()] for sheet in sheets]
    most = max(map(max, scores))
    best = [(sheet, rows) for sheet, rows in zip(sheets, scores, strict=True) if most in rows]
    if len(best) > 1:
        found = "; ".join(f"{sheet.label} begins {examples(sheet.top()[0])}" for sheet, _ in best)
        raise GinsdError(f"it is unclear which sheet to read: {found}. Save one by itself.")
    sheet, rows = best[0]
    return sheet, rows.index(most) if most else None


def frame_table(frame: pd.DataFrame, label: str) -> Table:
    """Rows count from 0, as `iloc` counts them. An index of names comes after the columns."""
    columns = [values for _, values in frame.items()]
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        levels = map(frame.index.get_level_values, range(frame.index.nlevels))
        columns += [pd.Series(v, name=v.name or "") for v in levels if v.name not in frame.columns]
    objects = pd.DataFrame({i: values.reset_index(drop=True) for i, values in enumerate(columns)})
    cells = pd.DataFrame({i: as_text(values) for i, values in objects.items()})
    return Table(label, cells, [str(values.name) for values in columns], objects=objects)


def split_text(label: str, text: str, delimiter: str, first_row: int = 1) -> Table:
    """Split at `delimiter`, or with SPACES at any run of blanks. Cells may be quoted as in CSV."""
    lines = text.count("\n")
    limits.check_limit(lines, limits.MAX_ROWS, "rows", label)
    if len(text) > limits.MAX_CELLS:
        gaps = sum(map(text.count, " \t" if delimiter == SPACES else delimiter))
        limits.check_limit(lines + gaps, limits.MAX_CELLS, "cells", label)
    if '"' in text:
        return _from_rows(label, _quoted_rows(label, text, delimiter, first_row), first_row)
    rows = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    if delimiter == SPACES:
        rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(rows))
    else:
        rows = pc.split_pattern(rows, delimiter)
    return _from_rows(label, rows, first_row)


def _text_table(content: Content, score: HeaderScore, with_comments: bool) -> Table:
    text, comments, first_row = content.text(), [], 1
    if text.startswith("```"):  # copied from a chat, fence and all
        text = re.sub(r"(?m)^```.*", "", text)
    if with_comments:
        top = re.match(rf"(?m)(?:{_COMMENT}\n?|sep=.\n|\n)*+", text)
        assert top
        text, comments, first_row = text[top.end() :], top[0].split("\n"), top[0].count("\n") + 1
        if "#" in text or "%" in text:  # a quoted cell may span lines, and none is a comment
            comments += filter(None, re.findall(rf"(?m){_QUOTED}|({_COMMENT})", text))
            text = re.sub(rf"(?m)({_QUOTED})|{_COMMENT}", r"\1", text)
    delimiter = _choose_delimiter(text[:100_000], score)
    if with_comments and delimiter == SPACES and " # " in text:
        text = re.sub(rf"({_QUOTED})| # .*", r"\1", text)
    # R quotes all text, even where nothing calls for it. Its bare NA is then no name, but a gap.
    from_r = bool(re.match(rf'(?:.*[{delimiter}])?"[\w.]*"', text))
    if from_r and "NA" in text:
        gap = '""' if delimiter == SPACES else ""
        cell = rf"({_QUOTED})|(?<![^\n{delimiter}])NA(?![^\n{delimiter}])"
        text = re.sub(cell, lambda found: found[1] or gap, text)
    table = split_text(content.label, text, delimiter, first_row)
    pa.default_memory_pool().release_unused()
    table.delimiter, table.comments = delimiter, [line for line in comments if line]
    if from_r and re.match(
        r'.*\n"\d+"', text
    ):  # write.table leaves out the title of the rows' names
        header, last = table.cells.iloc[0], table.column(table.width - 1)
        if (header != "").sum() == table.width - 1 > 1 and last.iloc[0] == "" != last.max():
            table.cells.iloc[0] = header.shift(fill_value="")
    return table


def _choose_delimiter(top: str, score: HeaderScore) -> str:
    """The one that shows the best header, else the first that splits most rows."""
    lines = list(islice(filter(str.strip, top.split("\n")), 4 * HEADER_ROWS))

    def best_header(delimiter: str) -> int:
        rows = (next(csv.reader([line], delimiter=delimiter)) for line in lines[:HEADER_ROWS])
        return max((score(row) for row in rows if len(row) > 1), default=0)

    if best_header(best := max(_DELIMITERS, key=best_header)):
        return best
    # Nothing delimits inside quotes or NetworkX's dictionaries, nor does the comma of `a b 0,5`.
    bare = [re.sub(rf"{_QUOTED}|\{{.*\}}$", "x", line) for line in lines]
    bare = [re.sub(_DECIMAL_COMMA, "0", line) if line.count(" ") > 1 else line for line in bare]
    if all(re.fullmatch(r"[-+.\deE]+(?:(?: *\t *| +)[-+.\deE]+){2,} *", line) for line in bare):
        return SPACES  # numbers, by any mix of blanks
    several = [line for line in bare if re.search(f"[{_DELIMITERS} ]", line)]
    for delimiter in _DELIMITERS:
        if 2 * sum(delimiter in line for line in several) > len(several):
            return delimiter
    return "," if any(score([line]) for line in lines[:HEADER_ROWS]) else SPACES


def _quoted_rows(label: str, text: str, delimiter: str, first_row: int) -> pa.Array:
    if delimiter == SPACES:
        text = text.replace("\t", " ")
    reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    numbered, batches, done = enumerate(reader, 1), [], 0
    try:
        while batch := [row for count, row in islice(numbered, 2000) if (done := count)]:
            batches.append(pa.array(batch, _ROWS))
    except csv.Error as error:
        raise GinsdError(
            f'{label}, row {first_row + done}: a quotation mark (") is unclosed or out of place'
        ) from error
    return pa.concat_arrays(batches)


def _from_rows(label: str, rows: pa.Array, first_row: int = 1) -> Table:
    """Ragged rows become columns. Blank rows are left out, and so are blank columns at the end."""
    cells = pc.utf8_trim(rows.flatten(), _BLANKS)
    offsets, filled = rows.offsets.to_numpy(), pc.binary_length(cells).to_numpy() > 0
    kept = np.flatnonzero(np.diff(np.append(0, filled.cumsum(dtype=np.int32))[offsets]))
    starts, widths = offsets[kept], np.diff(offsets)[kept]
    width = int(widths.max(initial=0))
    if width * len(kept) - len(cells) > limits.MAX_SHEET_CELLS + 4 * len(cells):
        raise GinsdError(
            f"{label}, row {kept[widths.argmax()] + first_row}: it has {width:,} cells, far more "
            "than most rows. An adjacency list is not read: give one edge a row."
        )
    while width > 1 and not filled[starts[widths >= width] + width - 1].any():
        width -= 1
    places = (pa.array(starts + i, mask=widths <= i) for i in range(width))
    columns = (pd.array(cells.take(place).fill_null(""), TEXT) for place in places)
    return Table(label, pd.DataFrame(dict(enumerate(columns)), kept + first_row, copy=False))


def _parquet_table(content: Content) -> Table:
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(BytesIO(content.data))
        limits.check_limit(file.metadata.num_rows, limits.MAX_ROWS, "rows", content.label)
        frame = file.read().to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    except pa.ArrowException as error:
        raise GinsdError(f"{content.label} is not a readable Parquet file: {error}") from error
    table = frame_table(frame, content.label)
    table.objects = None
    return table


def _workbook_tables(content: Content) -> list[Table]:
    """The visible sheets."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    tables = []
    try:
        if content.data.startswith(ZIP):
            _check_stated_ranges(content)
        book = CalamineWorkbook.from_filelike(BytesIO(content.data))
        for name in (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            label = f"{content.label}, sheet {name!r}"
            limits.check_limit(sheet.height * sheet.width, limits.MAX_SHEET_CELLS, "cells", label)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            text = pa.array([[_cell_text(value) for value in row] for row in rows], _ROWS)
            tables.append(_from_rows(label, text))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise GinsdError(f"{content.label} is not a readable workbook: {error}") from error
    return tables


def _check_stated_ranges(content: Content) -> None:
    """Calamine sets memory aside for a sheet's whole range, which one stray cell can make vast."""
    with zipfile.ZipFile(BytesIO(content.data)) as book:
        for name in filter(re.compile(r"xl/worksheets/\w+\.xml").fullmatch, book.namelist()):
            sheet = book.read(name)
            last = re.search(rb'<c r="[A-Z]+(\d+)"', sheet[max(sheet.rfind(b'<c r="'), 0) :])
            far = re.findall(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>', sheet)
            column = max(far, key=lambda letters: (len(letters), letters), default=b"A")
            width = sum((letter - 64) * 26**place for place, letter in enumerate(column[::-1]))
            cells = width * int(last[1]) if last else 0
            limits.check_limit(cells, limits.MAX_SHEET_CELLS, "cells in its range", content.label)


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        # Spreadsheets keep 15 digits, so a longer number is shown as the rounding that it is.
        return str(int(value)) if abs(value) < 1e15 else f"{value:.14E}"
    if isinstance(value, datetime) and value.year <= 1900:  # a time of day that ran past midnight
        value -= datetime(1899, 12, 31)
    return clock_text(value) if isinstance(value, timedelta) else str(value)
