"""Snapshots that were made elsewhere: a table of many cascades, with their true sources."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.io.cells import examples
from ginsd.io.columns import heading
from ginsd.io.files import read_content
from ginsd.io.observation_columns import NONE, header_score
from ginsd.io.observations import read_cascades
from ginsd.io.tables import read_table
from ginsd.observation import NO_PARENT, Cascade, Observation
from ginsd.timeline import DAY

_NEEDED, _OPTIONAL = ("cascade", "node", "source"), ("state", "time", "parent")


def read_snapshots(path: str, graph: Graph) -> tuple[list[Cascade], bool]:
    """In the file's order; and whether they have times. Without, all but the sources get 1."""
    columns = _columns(path)
    read = partial(read_cascades, path, graph, unlisted="not-heard", trust_times=True)
    roles: dict[str, Any] = dict.fromkeys(_OPTIONAL, NONE) | columns
    source = roles.pop("source")
    whole = read(**roles)
    roles |= {"state": source, "time": NONE, "parent": NONE}
    starts = read(**roles)
    cascades = []
    for name, snapshot in whole.items():
        try:
            seen = snapshot()
            cascades.append(_truth(seen, _sources(starts[name]), graph, "time" in columns))
        except GinsdError as error:
            named = str(error).startswith(path) or name is None
            raise error if named else GinsdError(f"{path}, cascade {name!r}: {error}") from None
    return cascades, "time" in columns


def _columns(path: str) -> dict[str, int]:
    """Each heading's column, counted from 1."""
    table, header = read_table(read_content(path), partial(header_score, given={}))
    table = table if header is None else table.below(header)
    found = {heading(title): i + 1 for i, title in enumerate(table.titles) if title}
    if not {*_NEEDED} <= found.keys() <= {*_NEEDED, *_OPTIONAL}:
        raise GinsdError(
            f"{path} must have the columns {', '.join(_NEEDED)}, and may have "
            f"{', '.join(_OPTIONAL)}. It has {examples(table.titles, 10) or 'no header'}."
        )
    return found


def _sources(read: Callable[[], Observation]) -> np.ndarray:
    try:
        return read().heard
    except GinsdError as error:
        raise GinsdError(
            f"`source` must be 1 for its sources, and 0 for others ({error})"
        ) from None


def _truth(seen: Observation, sources: np.ndarray, graph: Graph, timed: bool) -> Cascade:
    def refuse(nodes: np.ndarray, problem: str) -> None:
        if nodes.any():
            raise GinsdError(f"{problem}: {examples(seen.graph.name_of(np.flatnonzero(nodes)))}")

    refuse(np.arange(seen.graph.n_nodes) >= graph.n_nodes, "the graph lacks these nodes")
    refuse(seen.incomplete, "the file is the truth, in which δ makes gaps; but these have no state")
    refuse(sources & ~seen.heard, "these are sources, but are not infected")
    times = seen.times / (DAY if seen.timeline.in_seconds else 1) if timed else 1.0 - sources
    refuse(seen.heard & np.isnan(times), "these are infected, but have no time")
    times = np.where(seen.heard, times, np.inf).astype(np.float32)
    refuse(sources != (times == 0), "the sources, and no others, must share the earliest time")
    parents = np.full(len(times), NO_PARENT, np.int32) if seen.parents is None else seen.parents
    return Cascade(times, parents, float(times[seen.heard].max()), seen.recovered)
