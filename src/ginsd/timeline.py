"""From an observation's times back to the user's own numbers, dates or clock."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    import pandas as pd

DAY = 86_400
_UNITS = (("day", DAY), ("hour", 3600), ("minute", 60), ("second", 1))


@dataclass(frozen=True)
class Timeline:
    """What time 0 stands for. After a date or a clock's reading, times count seconds."""

    origin: float | datetime | timedelta = 0.0
    whole_days: bool = False  # the user gave dates alone: each time is its day's first second

    @property
    def in_seconds(self) -> bool:
        return isinstance(self.origin, datetime | timedelta)

    def moments(self, times: ArrayLike) -> pd.Series:
        """Numbers, datetimes or clock readings, like the user's. NaN and inf become gaps."""
        import pandas as pd

        values = pd.Series(np.asarray(times, np.float64))
        values = values.where(np.isfinite(values))
        if not isinstance(self.origin, datetime | timedelta):
            return values + self.origin
        seconds = values.round() // DAY * DAY if self.whole_days else values.round()
        return pd.to_timedelta(seconds, unit="s") + self.origin

    def moment(self, time: float) -> str:
        """One time, for a sentence."""
        if not isinstance(self.origin, datetime | timedelta):
            return _number(self.origin + time)
        moment = self.origin + timedelta(seconds=round(time))
        if isinstance(moment, timedelta):
            return clock_text(moment)
        text = moment.isoformat(" ", "seconds" if moment.second else "minutes")
        return text.removesuffix(" 00:00") if self.whole_days else text

    def duration(self, length: float) -> str:
        """A length of time, for a sentence: `3.5 days`, or `2.1` where the unit is the user's."""
        if not self.in_seconds:
            return _rough(length)
        unit, seconds = next((u for u in _UNITS if abs(length) >= u[1]), _UNITS[-1])
        count = _rough(length / seconds)
        return f"{count} {unit}" + ("" if count == "1" else "s")


def clock_text(reading: timedelta) -> str:
    """As `26:05:00`: the hours go on past a day."""
    minutes, seconds = divmod(round(abs(reading.total_seconds())), 60)
    sign = "-" if reading < timedelta(0) else ""
    return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _number(value: float) -> str:
    """Two decimals are kept however large the number, as it may count from a distant epoch."""
    return np.format_float_positional(value, 2, fractional=bool(abs(value) >= 1), trim="-")


def _rough(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 10 else f"{value:.2g}"
