"""Any graph file, recognised by its content."""

import re
from pathlib import Path

import pyarrow as pa

from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.io import graph_formats as formats
from ginsd.io import limits
from ginsd.io.edge_columns import Ends
from ginsd.io.edge_lists import read_edge_list
from ginsd.io.edges import Edges
from ginsd.io.files import Content, read_content

# Each format's reader, and how its text begins. All else is an edge list.
_FORMATS = {
    "Matrix Market": (formats.read_matrix_market, r"(?i)%+MatrixMarket"),
    "Pajek": (formats.read_pajek, r"(?i)(?:%.*\s+)*+\*(?:network|vertices)\s"),
    "SciPy .npz": (formats.read_npz, r"(?s)PK.{1,28}(?:indices|row|offsets|format)\.npy"),
    "GEXF": (formats.read_gexf, r"(?s)(?:<[?!].*?>\s*)*+<gexf"),
    "GraphML": (formats.read_graphml, r"<(?:\?xml|graphml|!)"),
    "GML": (formats.read_gml, r"(?:(?:#|Creator|Version).*\s+)*+graph\s*\["),
    "JSON": (formats.read_json, r'\{\s*"|\[\s*[\[{]'),
}
_MARKUP = ("GEXF", "GraphML", "GML", "JSON")


def read_graph(
    path: str | Path | Content,
    *,
    directed: bool | None = None,
    probability: str | None = None,
    ends: Ends | None = None,
) -> Graph:
    """Read an edge list or another graph format, plain or compressed. docs/files.md lists them.

    `directed=None` follows what the format declares, else reads the graph as undirected.
    `probability` names the column or attribute that holds each edge's chance of passing the rumor
    on; one called `probability`, `prob`, `p` or `chance` is used without asking. `ends` names an
    edge list's two columns of nodes, by heading or by number from 1. Names are strings as typed,
    numbered by first appearance in an edge list and in file order otherwise.
    """
    label = path.label if isinstance(path, Content) else str(path)
    edges = _read_edges(path if isinstance(path, Content) else read_content(path), ends, directed)
    pa.default_memory_pool().release_unused()
    graph = edges.graph(label, directed, probability)
    if not graph.n_arcs:
        raise GinsdError(f"{label} holds no edge between two different nodes")
    return graph


def _read_edges(content: Content, ends: Ends | None, directed: bool | None) -> Edges:
    # The formats' marks are ASCII, whatever the encoding.
    top = content.data[:100_000].replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    kind = next((kind for kind, (_, start) in _FORMATS.items() if re.match(start, top)), None)
    if kind is None:
        return read_edge_list(content, ends, directed)
    if ends is not None:
        raise GinsdError(f"--ends is for edge lists, and {content.label} is {kind}")
    if kind in _MARKUP:
        size = len(content.data)
        limits.check_limit(size, limits.MAX_MARKUP_BYTES, f"bytes of {kind}", content.label)
    try:
        return _FORMATS[kind][0](content)
    except (GinsdError, MemoryError):
        raise
    except Exception as error:  # the parsers let many kinds escape
        raise GinsdError(f"{content.label} is not valid {kind}: {error}") from error
