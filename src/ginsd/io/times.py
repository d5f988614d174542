"""A column of times, as steps, epoch seconds, dates or times of day."""

import logging
import re
import warnings
from datetime import date, time, timedelta
from typing import Literal

import numpy as np
import pandas as pd

from ginsd.io.cells import NUMBER, refuse, to_floats
from ginsd.timeline import DAY, Timeline

log = logging.getLogger(__name__)

DateOrder = Literal["day-first", "month-first"]
Moment = str | float | date | time | timedelta

_GAPS = "[ \xa0\u202f'’_]"
_LOCAL_DATE = r"^(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d\d)\b,?"
_YEAR_FIRST = r"^(\d{4})[/.](\d{1,2})[/.](\d{1,2})"
_COMPACT_DATE = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_TIME_OF_DAY = r"(?i)\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?"
_ZONE = r"\d:\d\d.*(?:Z|UTC|GMT|[+-]\d\d?(?::?\d\d)?)(?: \d{4})?$"
_NOT_A_TIME = "is not a time. Use numbers throughout, or dates such as 2026-03-04 14:05."


def parse_times(
    cells: pd.Series, label: str, dates: DateOrder | None = None
) -> tuple[np.ndarray, Timeline]:
    """Time since the earliest cell: in the column's own unit, or in seconds for dates."""
    if cells.empty:
        return np.empty(0), Timeline()
    cells = cells.str.replace("−", "-").str.replace("[\xa0\u202f]", " ", regex=True)
    numeric = cells.str.fullmatch(
        rf"{NUMBER}|-?\d{{1,3}}(?:(?:{_GAPS}|[.,])\d{{2,3}})+(?:[.,]\d+)?"
    )
    numeric &= ~cells.str.fullmatch(r"\d\d?\.\d\d?\.(?:\d\d|\d{4})")
    if 2 * numeric.sum() >= len(cells) and not cells.str.fullmatch(_COMPACT_DATE).all():
        refuse(cells, ~numeric, label, _NOT_A_TIME)
        return _numbers(cells, label)
    moments = _moments(cells, label, dates)
    origin = moments.min() if cells.str.contains(_ZONE).any() else moments.min().tz_localize(None)
    days = ~cells.str.contains(":") | (moments == moments.dt.normalize())
    timeline = Timeline(origin, whole_days=bool(days[cells.index != "now"].all()))
    times = (moments - moments.min()).dt.total_seconds().to_numpy(np.float64)
    return times + (DAY - 1) * (
        (cells.index == "now") & ~cells.str.contains(":").to_numpy(bool)
    ), timeline


def _numbers(cells: pd.Series, label: str) -> tuple[np.ndarray, Timeline]:
    rounded = cells.str.fullmatch(r"\d(?:[.,]\d{1,5})?E\+(?:09|[1-9]\d)")
    refuse(cells, rounded, label, "has been rounded by a spreadsheet. Save it with all its digits.")
    digits = cells.str.replace(_GAPS, "", regex=True)
    if digits.str.contains(r",\d+[.,]").any():
        digits = digits.str.replace(",", "")
    elif digits.str.contains(r"\.\d+[.,]").any():
        digits = digits.str.replace(".", "")
    else:
        _refuse_unclear_marks(digits, label)
    refuse(cells, ~digits.str.fullmatch(NUMBER), label, _NOT_A_TIME)
    values = to_floats(digits)
    refuse(cells, ~(np.abs(values) < 1e30), label, "is too large for a time")
    # Taking 1000.1 from 1000.3 leaves noise in the last digits, which must not split ties.
    kept_decimals = 14 - int(np.log10(max(np.abs(values).max(), 1)))
    return np.round(values - values.min(), max(kept_decimals, 0)), Timeline(float(values.min()))


def _refuse_unclear_marks(digits: pd.Series, label: str) -> None:
    """`1,234` beside `999` may be the larger or the smaller."""
    commas, points = digits.str.contains(",", regex=False), digits.str.contains(".", regex=False)
    grouped = digits.str.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}")
    # A point is a decimal mark, unless commas serve as that.
    unclear = grouped & (commas if grouped[commas].all() else points & bool(commas.any()))
    if not unclear.all():
        problem = "could hold a decimal mark or a thousands separator. Write times as 1234.5."
        refuse(digits, unclear, label, problem)


def _moments(cells: pd.Series, label: str, dates: DateOrder | None) -> pd.Series:
    if cells.str.fullmatch(_TIME_OF_DAY).all():
        log.warning(f"{label}: times have no dates, so all are taken to be of one day.")
        text = "2000-01-01 " + cells
    else:
        text = _iso_dates(cells, label, dates)
    # The parser would complete `May` or `14:05` with today's date.
    dated = text.str.contains(r"\d{4}.*\d|\d.*\d{4}|^\d\d?[ -][A-Za-z]{3}[ -]\d\d\b")
    refuse(cells, ~dated, label, _NOT_A_TIME)
    # It also reads GMT+2 as POSIX does, two hours behind.
    text = text.str.replace(r"(?:UTC|GMT)([+-])", r"\1", regex=True)
    text = text.str.replace(r"(:\d\d),(\d)", r"\1.\2", regex=True)
    zoned = text.str.contains(_ZONE)
    if zoned.any():
        refuse(cells, ~zoned, label, "has no UTC offset, though other times have. Give it one.")
    with warnings.catch_warnings(action="error"):  # such as a zone's name being dropped
        try:
            moments = pd.to_datetime(text, format="mixed", utc=True, errors="coerce")
        except Warning:
            moments = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    refuse(cells, moments.isna(), label, _NOT_A_TIME)
    return moments


def _iso_dates(cells: pd.Series, label: str, dates: DateOrder | None) -> pd.Series:
    """One order of day and month holds for the whole column."""
    text = cells.str.replace(_YEAR_FIRST, r"\1-\2-\3", regex=True)
    local = text[text.str.match(_LOCAL_DATE)]
    if local.empty:
        return text
    parts = local.str.extract(_LOCAL_DATE).astype(int)
    if dates is None:
        if (parts[[0, 1]] <= 12).all(axis=None):
            problem = (
                "is ambiguous: nothing settles which is the day and which the month. "
                "Add --dates day-first or --dates month-first."
            )
            refuse(local, parts[0] != parts[1], label, problem)
        dates = "day-first" if (parts[0] > 12).any() else "month-first"
    day, month = (1, 2) if dates == "day-first" else (2, 1)
    refuse(local, parts[month - 1] > 12, label, f"is not a date, if dates are {dates}")

    def reorder(date: re.Match[str]) -> str:
        year = int(date[3])
        century = 0 if year > 99 else 2000 if year < 69 else 1900  # as strptime has it
        return f"{year + century}-{date[month]:0>2}-{date[day]:0>2}"

    return text.str.replace(_LOCAL_DATE, reorder, regex=True)
