"""A cell's snapshots, exactly as every method met them, for work outside the pipeline."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ginsd.artifacts import FORMAT_VERSION, write_text
from ginsd.errors import GinsdError, unknown_name
from ginsd.observation import NO_PARENT, Example
from ginsd.studies.detection.cascades import Cascades


class Parts(NamedTuple):
    training: Any
    validation: Any
    test: Any


def load_examples(
    results: str | Path,
    dataset: str,
    delta: float,
    scenario: str = "paper",
    *,
    sweep: Mapping[str, Any] | None = None,
    form: str = "arrays",
) -> Parts:
    """The training, validation and test snapshots of one cell of a results folder, masks applied.

    Each part is a dict of `arrays`, a list of `dgl` graphs, or a list of `examples`, as `form`
    says. `sweep` gives a value for each swept key.
    """
    if form not in _FORMS:
        raise unknown_name("form", form, _FORMS)
    index = Path(results, "cells.json")
    if not index.is_file():
        raise GinsdError(f"there is no {index}. `snakemake --cores N examples` makes it.")
    cells = json.loads(index.read_bytes())["cells"]
    wanted = {"dataset": dataset, "scenario": scenario, "delta": delta, "sweep": dict(sweep or {})}
    for key, value in wanted.items():
        if not any(cell[key] == value for cell in cells):
            raise unknown_name(key, str(value), dict.fromkeys(str(cell[key]) for cell in cells))
        cells = [cell for cell in cells if cell[key] == value]
    load = cache(Cascades.load)  # the three parts mostly share their files

    def part(name: str) -> Any:
        source = cells[0]["test" if name == "test" else "training"]
        files = (str(Path(results, source[key])) for key in ("graph", "cascades"))
        return _FORMS[form](load(*files).examples(name, source["mask"]))

    return Parts(*map(part, Parts._fields))


def write_index(cascades: list[str], index: str, cells: list[dict[str, Any]]) -> None:
    """`cascades` are the files that the cells name."""
    write_text(index, json.dumps({"format_version": FORMAT_VERSION, "cells": cells}, indent=1))


def _node_arrays(example: Example) -> dict[str, np.ndarray]:
    seen, n = example.observation, len(example.observation.states)
    return {
        "states": seen.states,
        "times": seen.times.astype(np.float32),
        "parents": np.full(n, NO_PARENT, np.int32) if seen.parents is None else seen.parents,
        "recovered": np.zeros(n, bool) if seen.recovered is None else seen.recovered,
        "sources": example.truth.sources,
    }


def _as_arrays(examples: list[Example]) -> dict[str, np.ndarray]:
    graph, rows = examples[0].observation.graph, list(map(_node_arrays, examples))
    stacked = {name: np.stack([row[name] for row in rows]) for name in rows[0]}
    edges = np.stack([graph.tails, graph.indices]).astype(np.int64)
    return stacked | {"edges": edges, "nodes": graph.name_of(np.arange(graph.n_nodes))}


def _as_dgl_graphs(examples: list[Example]) -> list[Any]:
    from ginsd.detection.networks.backend import import_dgl

    dgl, graph = import_dgl(), examples[0].observation.graph
    shared = dgl.graph((graph.tails, graph.indices), num_nodes=graph.n_nodes)
    graphs = [shared.local_var() for _ in examples]  # one copy of the edges
    for own, example in zip(graphs, examples, strict=True):
        arrays = _node_arrays(example)
        own.ndata.update({name: dgl.backend.tensor(arrays[name]) for name in arrays})
    return graphs


_FORMS: dict[str, Callable[[list[Example]], Any]] = {
    "arrays": _as_arrays,
    "dgl": _as_dgl_graphs,
    "examples": list,
}
