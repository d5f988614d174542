"""A method's settings as data, so that they can be checked before it runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ginsd.errors import GinsdError, unknown_name


@dataclass(frozen=True)
class Parameter:
    default: bool | int | float | str | None  # None: a number that the method finds by itself
    meaning: str
    low: float = 0
    high: float = float("inf")
    choices: tuple[str, ...] = ()
    whole: bool = False  # for a default of None: it is a count


def parameter(default: Any, meaning: str, **limits: Any) -> Any:
    """A field of a detector's dataclass, which the config and `--set` can then check and set."""
    return field(default=default, metadata={"parameter": Parameter(default, meaning, **limits)})


def declared_parameters(detector: type) -> dict[str, Parameter]:
    """None for a subclass with a constructor of its own, which may not take its parent's."""
    owner = next(parent for parent in detector.__mro__ if "__init__" in vars(parent))
    declared = fields(owner) if "__dataclass_fields__" in vars(owner) else ()
    return {f.name: f.metadata["parameter"] for f in declared if "parameter" in f.metadata}


def checked_parameters(known: Mapping[str, Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """`given`, with each value in its parameter's type and range. Numbers may come as text."""
    checked = {}
    for name, value in given.items():
        if name not in known:
            raise unknown_name("parameter", name, known)
        checked[name] = _checked_value(name, known[name], value)
    return checked


def _checked_value(name: str, parameter: Parameter, value: Any) -> Any:
    if value is None and parameter.default is None:
        return None
    kind = (
        (int if parameter.whole else float)
        if parameter.default is None
        else type(parameter.default)
    )
    if type(value) is not kind:
        from pydantic import TypeAdapter, ValidationError  # slow to import, and seldom needed

        try:
            value = TypeAdapter(kind).validate_python(value)
        except ValidationError as error:
            raise GinsdError(f"{name} is {value!r}: {error.errors()[0]['msg'].lower()}") from error
    if parameter.choices and value not in parameter.choices:
        raise unknown_name(name, value, parameter.choices)
    if kind in (int, float) and not parameter.low <= value <= parameter.high:
        raise GinsdError(f"{name} is {value}: it must be from {parameter.low} to {parameter.high}")
    return value
