"""Many rumors on one graph: each is answered by itself, on all cores."""

import logging
import re
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pandas as pd

from ginsd.errors import GinsdError
from ginsd.observation import Observation
from ginsd.progress import progress_bar, thread_count

log = logging.getLogger(__name__)

_MOST_SENTENCES = 5  # about failures, and about warnings

Outcome = tuple[pd.DataFrame | GinsdError, list[str]]  # and its warnings


def answer_each(
    cascades: Mapping[Hashable, Callable[[], Observation]],
    answer: Callable[[Observation], pd.DataFrame],
    threads: int | None,
) -> pd.DataFrame:
    """The answers in the sheet's order, with a last column `cascade`.

    `attrs["cascades"]` has each answer's own attrs and its `warnings`; `attrs["failed"]` has the
    error of each cascade that has no answer.
    """
    held = _HeldBack()

    def attempt(name: Hashable) -> Outcome:
        with held.warnings() as warnings:
            try:
                return answer(cascades[name]()), warnings
            except GinsdError as error:
                return error, warnings

    outcomes = {}
    with (
        held.installed(),
        ThreadPoolExecutor(thread_count(threads)) as pool,
        progress_bar("cascades", len(cascades)) as bar,
    ):
        for name, outcome in zip(cascades, pool.map(attempt, cascades), strict=True):
            outcomes[name] = outcome
            bar.update()
    return _joined(outcomes)


def _joined(outcomes: dict[Hashable, Outcome]) -> pd.DataFrame:
    tables, details, failed = [], {}, {}
    for name, (result, warnings) in outcomes.items():
        if isinstance(result, GinsdError):
            failed[name] = str(result)
        else:
            details[name] = result.attrs | {"warnings": warnings}
            tables.append(result.assign(cascade=pd.Series([name] * len(result), result.index)))
    if not tables:
        name, error = next(iter(failed.items()))
        raise GinsdError(f"no cascade has an answer. Cascade {name!r}: {error}")
    _summarise({name: own["warnings"] for name, own in details.items()}, "")
    _summarise({name: [error] for name, error in failed.items()}, "No answer for ")
    log.info(f"Answered {len(tables):,} of {len(outcomes):,} cascades.")
    table = pd.concat(tables, ignore_index=True)
    table.attrs = {"cascades": details, "failed": failed}
    return table


def _summarise(sentences: dict[Hashable, list[str]], opening: str) -> None:
    """Sentences that differ only in their figures and names are said once, commonest first."""
    kinds: dict[str, dict[Hashable, str]] = {}
    for name, own in sentences.items():
        for sentence in own:
            kinds.setdefault(re.sub(r"'.*'|[-\d.,:%+]+", "", sentence), {})[name] = sentence
    for kind in sorted(kinds.values(), key=len, reverse=True)[:_MOST_SENTENCES]:
        name, sentence = next(iter(kind.items()))
        others = f" and {len(kind) - 1:,} more like it" if len(kind) > 1 else ""
        log.warning(f"{opening}{'c' if opening else 'C'}ascade {name!r}{others}: {sentence}")
    if len(kinds) > _MOST_SENTENCES:
        log.warning("There are rarer ones too. Run a cascade by itself to see all of its own.")


class _HeldBack(logging.Filter):
    """Keeps what a worker logs about its cascade from reaching the user."""

    def __init__(self) -> None:
        self._local = threading.local()

    def filter(self, record: logging.LogRecord) -> bool:
        warnings = getattr(self._local, "warnings", None)
        if warnings is not None and record.levelno >= logging.WARNING:
            warnings.append(record.getMessage())
        return warnings is None

    @contextmanager
    def warnings(self) -> Iterator[list[str]]:
        self._local.warnings = []
        yield self._local.warnings

    @contextmanager
    def installed(self) -> Iterator[None]:
        names = [n for n in logging.root.manager.loggerDict if n.startswith("ginsd.")]
        loggers = [logging.getLogger(name) for name in names if name != "ginsd.progress"]
        for logger in loggers:
            logger.addFilter(self)
        try:
            yield
        finally:
            for logger in loggers:
                logger.removeFilter(self)
