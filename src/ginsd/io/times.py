"""A column of times: numbers in any unit, dates, or readings of a clock."""

import logging
import re
import warnings
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Literal

import numpy as np
import pandas as pd

from ginsd.io.cells import CLOCK, DATE, NUMBER, all_match, refuse, to_floats
from ginsd.timeline import DAY, Timeline

log = logging.getLogger(__name__)

DateOrder = Literal["day-first", "month-first"]
Moment = str | float | date | time | timedelta

NOW = "--now"  # the index of the cell that holds it, where other cells have their row
_GAPS = "[ \xa0\u202f'’_]"
_LOCAL_DATE = r"^(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d\d)\b,?"
_YEAR_FIRST = r"^(\d{4})[/.](\d{1,2})[/.](\d{1,2})"
_COMPACT_DATE = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_SERIAL = r"[2-7]\d{4}(?:[.,]\d+)?"  # a spreadsheet's count of days, from 1954 to 2119
_RARE = 1 / 30
_YEAR = 365.2425 * DAY
_ZONE = r"\d:\d\d.*(?:Z|UTC|GMT|[+-]\d\d?(?::?\d\d)?)(?: \d{4})?$"
_NOT_A_TIME = "is not a time. Use numbers throughout, or dates such as 2026-03-04 14:05."


def parse_times(
    cells: pd.Series, label: str, dates: DateOrder | None = None
) -> tuple[np.ndarray, Timeline]:
    """Numbers as they are. Dates and clock readings become seconds."""
    if cells.empty:
        return np.empty(0), Timeline()
    cells = cells.str.replace("−", "-").str.replace("[\xa0\u202f]", " ", regex=True)
    if all_match(cells, CLOCK):
        return _clock_seconds(cells), Timeline(timedelta(0))
    grouped = rf"-?\d{{1,3}}(?:(?:{_GAPS}|[.,])\d{{2,3}})+(?:[.,]\d+)?"
    numeric = cells.str.fullmatch(f"(?:{NUMBER}|{grouped})")
    numeric &= ~cells.str.fullmatch(r"\d\d?\.\d\d?\.(?:\d\d|\d{4})")
    serials = all_match(cells[numeric], _SERIAL) and all_match(cells[~numeric], DATE)
    if 2 * numeric.sum() >= len(cells) and not (serials or all_match(cells, _COMPACT_DATE)):
        refuse(cells, ~numeric, label, _NOT_A_TIME)
        return _numbers(cells, label), Timeline()
    if serials:  # a spreadsheet has shown some of the dates as it stores them
        days = pd.to_datetime(to_floats(cells), unit="D", origin="1899-12-30").round("s")
        cells = cells.mask(numeric, days.astype(str).to_numpy())
    return _dates(cells, label, dates)


def from_earliest(times: np.ndarray, timeline: Timeline) -> tuple[np.ndarray, Timeline]:
    """The same times, counted from the earliest. NaN stays."""
    if np.isnan(times).all():
        return times, Timeline()
    first = float(np.nanmin(times))
    # Taking 1000.1 from 1000.3 leaves noise in the last digits, which must not split ties.
    decimals = max(14 - int(np.log10(max(np.nanmax(np.abs(times)), 1))), 0)
    origin = timeline.origin
    origin = origin + first if isinstance(origin, float) else origin + timedelta(seconds=first)
    return np.round(times - first, decimals), replace(timeline, origin=origin)


def refuse_strays(cells: pd.Series, times: np.ndarray, timeline: Timeline, label: str) -> None:
    """Stop where one gap parts the times, and a slip explains it better than a long wait."""
    if not timeline.in_seconds or len(times) < 2:
        return
    ordered = np.sort(times)
    gaps = np.diff(ordered)
    late = times > ordered[gaps.argmax()]
    if not isinstance(timeline.origin, datetime):
        if gaps.max() > DAY / 2 and ordered[0] > 0 and ordered[-1] < DAY:
            problem = "could be of the day after the others. Give the dates. If all are of one day,"
            refuse(cells, ~late, label, f"{problem} add --trust-times")
        return
    stray = late if 2 * late.sum() < len(times) else ~late
    others = times[~stray]
    span = np.ptp(others)
    reach = 0.75 * span + 3 * DAY  # from their middle: the true date may be the first or the last
    # Under a heavy tail, a true date is this far out, and in the others' season, about so often.
    by_chance = span / max(gaps.max(), 1) * min(2 * reach / _YEAR, 1)
    if len(others) < 4 * stray.sum() or by_chance > _RARE:
        return
    offsets = times[stray] - (others.min() + span / 2)
    years = np.round(offsets / _YEAR)
    if (years != 0).all() and (np.abs(offsets - years * _YEAR) <= reach).all():
        first, last = timeline.moment(others.min()), timeline.moment(others.max())
        problem = (
            f"is far from the other dates, {first} to {last}, and with another year would be "
            "among them. Mend the year. If the date is right, add --trust-times"
        )
        refuse(cells, stray, label, problem)


def _numbers(cells: pd.Series, label: str) -> np.ndarray:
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
    return values


def _refuse_unclear_marks(digits: pd.Series, label: str) -> None:
    """`1,234` beside `999` may be the larger or the smaller."""
    commas, points = digits.str.contains(",", regex=False), digits.str.contains(".", regex=False)
    grouped = digits.str.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}")
    # A point is a decimal mark, unless commas serve as that.
    unclear = grouped & (commas if grouped[commas].all() else points & bool(commas.any()))
    if not unclear.all():
        problem = "could hold a decimal mark or a thousands separator. Write times as 1234.5."
        refuse(digits, unclear, label, problem)


def _clock_seconds(cells: pd.Series) -> np.ndarray:
    """Times of day, or time elapsed."""
    parts = cells.str.extract(CLOCK).fillna("")
    days, hours, minutes, seconds = (np.nan_to_num(to_floats(parts[i])) for i in range(4))
    half = parts[4].str.lower().to_numpy(str)
    hours = np.where(half == "", hours, hours % 12 + 12 * (half == "pm"))
    return days * DAY + hours * 3600 + minutes * 60 + seconds


def _dates(cells: pd.Series, label: str, dates: DateOrder | None) -> tuple[np.ndarray, Timeline]:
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
    origin = pd.Timestamp(text.iloc[0] if zoned.any() else moments.iloc[0].tz_localize(None))
    seconds = (moments - moments.iloc[0]).dt.total_seconds().to_numpy(np.float64)
    clocks, now = text.str.contains(r":|\d ?[AaPp][Mm]|T\d").to_numpy(bool), cells.index == NOW
    midnights = ~clocks | text.str.contains(r"[ T]00:00(?::00(?:\.0+)?)?(?:$|[ Z+-])").to_numpy(
        bool
    )
    timeline = Timeline(origin, whole_days=bool(midnights[~now].all()))
    return seconds + (DAY - 1) * (now & ~clocks), timeline  # a day given as now is over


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
