"""The engines' time: whole steps from 0, or real numbers in which the records span 0 to 1."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ginsd.detection.posterior.assumptions import Assumptions
from ginsd.observation import Observation
from ginsd.timeline import DAY

MAX_STEPS = 1000
DELAYS_IN_SPAN = 5  # where no times set the pace, a rumor is thought to last about so many
_DIGITS = 9
_SHOW_A_GRID = 4  # fewer dates lie on a coarser one by chance
_ON_GRID = 0.9  # a few stray times do not hide how the rest were rounded


@dataclass(frozen=True, eq=False)
class Clock:
    """Time t on this clock is `origin + t * unit` on the observation's."""

    records: np.ndarray  # NaN for a node that has none
    origin: float
    unit: float
    resolution: float  # to which records are rounded down; 0 if they are not
    stepwise: bool
    has_unit: bool  # whether anything gives the unit a meaning
    start: float | None  # these two are None if they are not known
    now: float | None
    first_record: float  # without records, where the rumor is first looked for
    last_record: float

    @property
    def timed(self) -> np.ndarray:
        return np.isfinite(self.records)

    @property
    def dated(self) -> bool:
        """Whether its times can be given back as the observation's."""
        return self.has_unit and bool(self.timed.any())

    @property
    def span(self) -> float:
        return max(self.last_record - self.first_record + self.resolution, 1.0)


def read_clock(observation: Observation, given: Assumptions) -> Clock:
    times = np.where(observation.heard & np.isfinite(observation.times), observation.times, np.nan)
    records = times[np.isfinite(times)]
    resolution = find_resolution(records) or DAY * observation.timeline.whole_days
    if clock := _in_steps(observation, given, times, resolution):
        return clock
    if observation.timeline.whole_days and len(np.unique(records)) < _SHOW_A_GRID:
        resolution = DAY
    return _continuous(observation, given, times, resolution)


def find_resolution(times: np.ndarray) -> float:
    """The unit to which nearly all times are rounded: the commonest gap, or the least, or 0."""
    moments, counts = np.unique(times, return_counts=True)
    if len(moments) < 2:
        return 0.0
    gaps = np.diff(moments)
    # Gaps that differ only in their last digits are the same.
    _, first, repeats = np.unique(np.log(gaps).round(4), return_index=True, return_counts=True)
    for gap in (gaps[first[repeats.argmax()]], gaps.min()):
        multiples = (times - moments[counts.argmax()]) / gap
        if np.mean(np.abs(multiples - multiples.round()) < 1e-3) >= _ON_GRID:
            return float(gap)
    return 0.0


def _in_steps(
    observation: Observation, given: Assumptions, times: np.ndarray, resolution: float
) -> Clock | None:
    """If the settings speak of steps, or a simulator gave whole numbers with both bounds."""
    start, end, timed = observation.start, observation.end, np.isfinite(times)
    moments = np.append(times[timed], [time for time in (start, end) if time is not None])
    origin, length = (moments.min(), np.ptp(moments)) if len(moments) else (0.0, 0.0)
    counted = start is not None and end is not None and (moments % 1 == 0).all()
    counted = counted and length <= MAX_STEPS
    if not (counted or given.steps or given.model in ("ic", "si")):
        return None
    unit = 1.0 if counted or not length else resolution or find_resolution(moments)
    if (
        not unit
        or length > MAX_STEPS * unit
        or given.model == "sir"
        or _recovers(observation, given)
    ):
        return None

    records = ((times - origin) / unit).round()
    last = float(records[timed].max(initial=0))
    now = None if end is None else max(float(np.floor((end - origin) / unit + 1e-6)), last)
    now = now if timed.any() or now is not None else 0.0
    shift = 0.0  # puts a known start at 0
    if known := start is None and given.steps is not None and given.steps >= (now or last):
        shift = (given.steps or 0) - (now or last)
        now = (now or last) + shift
    last = last + shift if timed.any() else now or 0.0
    first = 0.0 if known or length else last - DELAYS_IN_SPAN
    begun = 0.0 if known or start is not None else None
    return Clock(
        records + shift, origin - shift * unit, unit, 0, True, True, begun, now, first, last
    )


def _continuous(
    observation: Observation, given: Assumptions, times: np.ndarray, resolution: float
) -> Clock:
    start, end, records = observation.start, observation.end, times[np.isfinite(times)]
    last = records.max() if len(records) else end or 0.0
    if given.duration is not None and start is None:
        end = last + resolution if end is None or end <= last else end
        start = end - given.duration
    marks = np.append(records, [] if start is None else [start])
    length = last - marks.min() + resolution if len(marks) else 0.0
    unit = length or DELAYS_IN_SPAN / (given.rate or 1.0)
    origin = marks.min() if length else last - unit
    if len(records) and not length:
        origin, resolution = last, unit  # one time alone may stand for the whole rumor
    if len(records) and end is not None and end <= last:
        end = last + resolution  # the snapshot is rounded like the records

    def place(time: Any) -> Any:
        """Rounded, so that the same evidence in another unit gives the very same chains."""
        return None if time is None else np.round((time - origin) / unit, _DIGITS)

    return Clock(
        records=place(times),
        origin=origin,
        unit=unit,
        resolution=round(resolution / unit, _DIGITS),
        stepwise=False,
        has_unit=bool(length or given.rate),
        start=place(start),
        now=place(end if len(records) else last),
        first_record=0.0,
        last_record=place(last),
    )


def _recovers(observation: Observation, given: Assumptions) -> bool:
    return observation.recovered is not None or bool(given.recovery)
