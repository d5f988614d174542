"""Users' names in figures."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_LONGEST = 24


def ranked_names(names: Iterable[object]) -> list[str]:
    return [f"{short_name(name)}  ({rank})" for rank, name in enumerate(names, 1)]


def short_name(name: object) -> str:
    """One printable line. Long ids differ at their ends, so the middle is what goes."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 11]}…{text[-10:]}"


@contextmanager
def one_font_warning() -> Iterator[None]:
    """Matplotlib warns of each letter that its font lacks; say so once."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    if any("missing from font" in str(warning.message) for warning in caught or ()):
        logging.getLogger(__name__).warning(
            "The figure's font lacks some letters of the names. The table has them in rank order."
        )
