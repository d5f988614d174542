"""Tables on their way out: CSV, TSV, JSON or xlsx, in which a name stays text."""

import csv
import json
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path
from typing import IO

import pandas as pd

from ginsd.artifacts import atomic_path
from ginsd.errors import GinsdError
from ginsd.io.limits import check_limit
from ginsd.timeline import clock_text

TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".xlsx")
PLOT_SUFFIXES = (".png", ".pdf", ".svg")
FORMULA_GUARD = "'"  # a spreadsheet takes a cell that begins so as text
_FORMULA = r"^([=@\t\r]|[+-](?!\d+$))"
_WORKBOOK_ROWS = 1_048_575


def print_table(table: pd.DataFrame, stream: IO[str], delimiter: str = ",") -> None:
    """CSV, with names exactly as typed."""
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerow(table.columns)
    writer.writerows(_rows(table))


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """The suffix chooses the format."""
    suffix = check_suffix(path, TABLE_SUFFIXES)
    with atomic_path(path) as partial:
        if suffix == ".xlsx":
            _write_workbook(table, partial, str(path))
        elif suffix == ".json":
            records = [dict(zip(table.columns, row, strict=True)) for row in _rows(table)]
            partial.write_text(json.dumps(records, ensure_ascii=False, indent=1) + "\n", "utf-8")
        else:
            _write_delimited(table, partial, "\t" if suffix == ".tsv" else ",")


def check_suffix(path: str | Path, suffixes: tuple[str, ...]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise GinsdError(f"cannot write {path}: its name must end in one of {', '.join(suffixes)}")
    return suffix


def _rows(table: pd.DataFrame) -> Iterable[tuple]:
    """Plain values, with None for a gap."""
    columns = []
    for _, values in table.items():
        if pd.api.types.is_datetime64_any_dtype(values):  # dates alone, if all are at midnight
            values = values.astype(str).where(values.notna())
        columns.append(map(_plain, values.astype(object).where(values.notna(), None)))
    return zip(*columns, strict=True)


def _plain(value: object) -> object:
    if isinstance(value, float):  # a time may count from a distant epoch, and needs its decimals
        return float(f"{value:.6g}") if abs(value) < 1000 else round(value, 3)
    if isinstance(value, timedelta):
        return clock_text(value)
    return str(value) if isinstance(value, datetime) else value


def _write_delimited(table: pd.DataFrame, path: Path, delimiter: str) -> None:
    guarded = table.replace(_FORMULA, FORMULA_GUARD + r"\1", regex=True)
    text = table.select_dtypes(exclude="number").to_numpy().ravel()
    # Excel needs the byte-order mark to see UTF-8; other programs are better off without it.
    encoding = "utf-8" if all(str(cell).isascii() for cell in text) else "utf-8-sig"
    with path.open("w", encoding=encoding, newline="") as stream:
        print_table(guarded, stream, delimiter)


def _write_workbook(table: pd.DataFrame, path: Path, label: str) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    check_limit(len(table), _WORKBOOK_ROWS, "rows", label)
    rows = [tuple(table.columns), *_rows(table)]
    for text in (cell for row in rows for cell in row if isinstance(cell, str)):
        if ILLEGAL_CHARACTERS_RE.search(text):
            raise GinsdError(
                f"a workbook cannot hold the name {text!r}. Write CSV or JSON instead."
            )
    book = Workbook(write_only=True)
    page = book.create_sheet("ginsd")
    for row in rows:
        cells = [WriteOnlyCell(page, value) for value in row]
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type, cell.number_format = "s", "@"
        page.append(cells)
    book.save(path)
