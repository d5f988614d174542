"""The config's `sweep`: values to try for settings that are named by their dotted paths."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Annotated, Any

from pydantic import AfterValidator

from ginsd.errors import GinsdError
from ginsd.pipeline.config import DISTINCT, SOME

SECTIONS = ("simulation", "training", "detectors", "scenario_definitions")
MAX_KEYS, MAX_POINTS = 4, 256  # a point's keys and values must fit a file's name

Value = bool | int | float | str
Point = tuple[tuple[str, Value], ...]  # a value for each of some keys


def _checked(sweep: dict[str, list[Value]]) -> dict[str, list[Value]]:
    for key in sweep:
        section, _, setting = key.partition(".")
        if section not in SECTIONS or not setting:
            raise GinsdError(
                f"{key!r} must be a dotted path into one of {', '.join(SECTIONS)}, "
                "such as simulation.theta"
            )
    if len(sweep) > MAX_KEYS or math.prod(map(len, sweep.values())) > MAX_POINTS:
        raise GinsdError(f"the limit is {MAX_KEYS} keys, and {MAX_POINTS} combinations of values")
    return dict(sorted(sweep.items()))


Sweep = Annotated[dict[str, Annotated[list[Value], SOME, DISTINCT]], AfterValidator(_checked)]


def points(sweep: Mapping[str, list[Value]]) -> Iterator[Point]:
    """Every combination. With no sweep, that is the one empty point."""
    return product(*([(key, value) for value in sweep[key]] for key in sweep))


def with_values(config: dict[str, Any], point: Point) -> dict[str, Any]:
    for key, value in point:
        *path, last = key.split(".")
        section = config
        for name in path:
            section = section.setdefault(name, {})
            if not isinstance(section, dict):
                raise GinsdError(f"{name} has no settings inside it")
        section[last] = value
    return config
