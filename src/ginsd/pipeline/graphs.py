"""Get a dataset, check it, and store it in the form that every later job opens at once."""

from pathlib import Path
from typing import Any

import networkx as nx
from scipy.sparse.csgraph import connected_components

from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.io.edge_columns import Ends
from ginsd.io.files import Content
from ginsd.io.graphs import read_graph
from ginsd.pipeline.downloads import PublishedFile, fetch
from ginsd.pipeline.storage import write_graph
from ginsd.pipeline.synthetic import coauthor_graph
from ginsd.seeds import named_rng


def store_graph(graph: str, name: str, source: dict[str, Any], data_dir: str) -> None:
    if "path" in source:
        store_own(graph, name, **source)
    else:
        store_built_in(graph, name, **source, data_dir=data_dir)


def store_built_in(
    graph: str,
    name: str,
    nodes: int,
    edges: int,
    credit: str,
    file: dict[str, Any] | None,
    networkx: str | None,
    directed: bool,
    data_dir: str,
) -> None:
    if file:
        content = Content(file["name"], fetch(PublishedFile(**file), data_dir))
        found = read_graph(content, directed=directed)
        if (found.n_nodes, found.n_edges) != (nodes, edges):
            raise GinsdError(
                f"{name} should have {nodes} nodes and {edges} edges, "
                f"but has {found.n_nodes} and {found.n_edges}"
            )
    elif networkx:
        found = Graph.from_networkx(getattr(nx, networkx)())
    else:
        found = coauthor_graph(nodes, named_rng(0, name))  # the same graph under every seed
    _store(graph, found, name=name, credit=credit, sha256=file["sha256"] if file else None)


def store_own(
    graph: str,
    name: str,
    path: str,
    directed: bool | None,
    probability: str | None,
    ends: Ends | None,
    sha256: str,
) -> None:
    found = read_graph(
        Path(path).expanduser(), directed=directed, probability=probability, ends=ends
    )
    _store(graph, found, name=name, credit=Path(path).name, sha256=sha256)


def _store(path: str, graph: Graph, **details: Any) -> None:
    components, _ = connected_components(graph.adjacency, directed=False)
    counts = {"nodes": graph.n_nodes, "edges": graph.n_edges, "components": int(components)}
    write_graph(path, graph, details | counts)
