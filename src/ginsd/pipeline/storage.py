"""Graphs, as the pipeline stores them."""

import json
from typing import Any

import numpy as np

from ginsd.artifacts import read_artifact, write_artifact
from ginsd.graph import Graph


def write_graph(path: str, graph: Graph, details: dict[str, Any]) -> None:
    arrays = {"indptr": graph.indptr, "indices": graph.indices}
    if graph.probabilities is not None:
        arrays["probabilities"] = graph.probabilities
    if graph.names is not None:
        arrays["names"] = np.frombuffer(json.dumps(graph.names.tolist()).encode(), np.uint8)
    write_artifact(path, "graph", arrays, {**details, "directed": graph.directed})


def load_graph(path: str) -> Graph:
    stored = read_artifact(path, "graph")
    arrays = stored.arrays
    if "names" in arrays:
        arrays["names"] = np.array(json.loads(arrays["names"].tobytes()), object)
    return Graph(directed=stored.details["directed"], **arrays)
