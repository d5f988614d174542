"""The formats that NetworkX and SciPy read, NetworkX's own graphs, and Pajek."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from io import BytesIO
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from ginsd.errors import GinsdError
from ginsd.io import limits
from ginsd.io.cells import refuse, to_floats
from ginsd.io.edges import WEIGHT, Edges
from ginsd.io.files import Content
from ginsd.io.tables import SPACES, split_text

if TYPE_CHECKING:  # the readers import it themselves, which spares edge lists the wait
    import networkx as nx


def network_edges(network: nx.Graph, names: Sequence[str] | None = None) -> Edges:
    """Without `names`, nodes keep their own objects as names."""
    number = {node: i for i, node in enumerate(network)}
    edges = list(network.edges(data=True))
    tails, heads = (np.array([number[edge[end]] for edge in edges], np.int64) for end in (0, 1))
    defaults = network.graph.get("edge_default", {})
    keys = dict.fromkeys([*(key for edge in edges for key in edge[2]), *defaults])
    values = {
        str(key): pd.Series([edge[2].get(key, defaults.get(key)) for edge in edges], dtype=object)
        for key in keys
        if key != "id"
    }
    named = np.fromiter(names or network, object, len(network))
    return Edges(named, tails, heads, network.is_directed(), values)


def read_gml(content: Content) -> Edges:
    import networkx as nx

    # NetworkX refuses a repeated edge, which published files have, except in a multigraph.
    text = re.sub(r"(?m)^\s*multigraph\s+\d", "", content.text())
    text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
    # It also reads igraph's 1e-05 as 1, for want of a point.
    number = r'"[^"]*"|(?<=\s)([-+]?\d+)([Ee][-+]?\d+)'
    text = re.sub(number, lambda found: f"{found[1]}.{found[2]}" if found[1] else found[0], text)
    network = nx.parse_gml(text, label="id")
    return network_edges(network, _labels(network))


def read_graphml(content: Content) -> Edges:
    """NetworkX would drop the edges of nested graphs, and refuse a mix of arcs and edges."""
    import networkx as nx

    root = ElementTree.fromstring(content.data)
    (graph,) = _one_network(root.findall("{*}graph"), content)
    nodes, edges = graph.findall(".//{*}node"), []
    parts = [graph, *graph.findall(".//{*}graph")]
    for part in parts:
        default = "true" if part.get("edgedefault") == "directed" else "false"
        edges += [(e, e.attrib.pop("directed", default) == "true") for e in part.findall("{*}edge")]
    for part in parts:
        part[:] = [child for child in part if not child.tag.endswith(("}node", "}edge"))]
    graph.extend([*nodes, *(edge for edge, _ in edges)])
    if any(one_way for _, one_way in edges):
        graph.set("edgedefault", "directed")
        for edge in (edge for edge, one_way in edges if not one_way):
            back = {"source": edge.attrib["target"], "target": edge.attrib["source"]}
            ElementTree.SubElement(graph, edge.tag, back).extend(edge)
    network = nx.parse_graphml(ElementTree.tostring(root, "unicode"))
    # igraph and yEd number their nodes n0, n1, ..., and keep the names in an attribute.
    numbered = all(re.fullmatch(r"n\d+", node) for node in network)
    return network_edges(network, _labels(network) if numbered else None)


def read_gexf(content: Content) -> Edges:
    import networkx as nx

    # Gephi and NetworkX spell the namespace differently.
    namespace = b'xmlns="http://www.gexf.net/1.2draft"'
    root = ElementTree.fromstring(re.sub(rb'xmlns="[^"]*gexf[^"]*"', namespace, content.data))
    (graph,) = _one_network(root.findall("{*}graph"), content)
    default = graph.get("defaultedgetype")
    kinds = {edge: edge.get("type", default) for edge in graph.findall(".//{*}edge")}
    if "directed" in kinds.values():  # NetworkX takes an edge among arcs only as a mutual arc
        graph.set("defaultedgetype", "directed")
        for edge, kind in kinds.items():
            edge.set("type", "directed" if kind == "directed" else "mutual")
    network = nx.read_gexf(BytesIO(ElementTree.tostring(root)))
    return network_edges(network, _labels(network))


def read_json(content: Content) -> Edges:
    import networkx as nx

    data = json.loads(content.text())
    if not (isinstance(data, dict) and "nodes" in data and data.keys() & {"links", "edges"}):
        raise GinsdError(f"{content.label} is JSON, but has no `nodes` with `links` or `edges`")
    network = nx.node_link_graph(data, edges="links" if "links" in data else "edges")
    if len(network) != len(data["nodes"]):
        raise GinsdError(f"{content.label}: the links and the list of nodes differ in their ids")
    edges = network_edges(network, _labels(network, "id" not in data["nodes"][0]))
    edges.one_way = data.get("directed")
    return edges


def _labels(network: nx.Graph, wanted: bool = True) -> list[str]:
    """Labels if they tell all nodes apart, else ids."""
    for attribute in ("label", "name") if wanted else ():
        labels = [str(value).strip() for _, value in network.nodes(data=attribute, default="")]
        if len(set(labels) - {""}) == len(labels):
            return labels
    return [str(node) for node in network]


def _one_network(networks: list, content: Content) -> list:
    if len(networks) != 1:
        raise GinsdError(f"{content.label} holds {len(networks)} networks. Save one by itself.")
    return networks


def read_matrix_market(content: Content) -> Edges:
    from scipy.io import mminfo, mmread

    data = b"%%" + content.text().lstrip().lstrip("%").encode() + b"\n"  # some banners lack a %
    rows, _, entries, _, _, symmetry = mminfo(BytesIO(data))
    if entries > len(data):
        raise GinsdError(f"{content.label} announces {entries:,} entries, and cannot hold them")
    names = _numbered(rows, entries, content)
    edges = _matrix_edges(mmread(BytesIO(data)), names, content)
    edges.one_way = symmetry == "general"
    return edges


def read_npz(content: Content) -> Edges:
    from scipy.sparse import load_npz

    matrix = load_npz(BytesIO(content.data))
    edges = _matrix_edges(matrix, _numbered(matrix.shape[0], matrix.nnz, content, 0), content)
    edges.one_way = bool((matrix != matrix.T).nnz)
    return edges


def _matrix_edges(matrix: object, names: np.ndarray, content: Content) -> Edges:
    """Entry (i, j) is the arc from i to j."""
    from scipy.sparse import coo_array

    entries = coo_array(matrix)
    if entries.shape != (len(names), len(names)):
        raise GinsdError(f"{content.label} is not a square matrix: its shape is {entries.shape}")
    entries.eliminate_zeros()
    return Edges(names, entries.row, entries.col, True, {WEIGHT: pd.Series(entries.data)})


def read_pajek(content: Content) -> Edges:
    """NetworkX's parser needs vertex lines, which the format lets a file leave out."""
    # A project file goes on with facts about the nodes, in sections of their own.
    facts = r"(?im)^%.*|^\*(?:partition|vector|permutation|cluster).*\n\*vertices(?:.*\n(?!\*))*.*"
    text = re.sub(facts, lambda found: "\n" * found[0].count("\n"), content.text())
    (count,) = _one_network(re.findall(r"(?im)^\s*\*vertices[ \t]+(\d+)", text), content)
    names = _numbered(int(count), text.count("\n") + text.count(" "), content)
    parts, row = [], 1
    for section in re.split(r"(?m)^(?=[ \t]*\*)", text):
        title, _, body = section.partition("\n")
        kind, first_row, row = title.lower().split()[:1], row + 1, row + section.count("\n")
        if kind in (["*arcslist"], ["*edgeslist"]):
            lists = map(str.split, body.split("\n"))
            body = "".join(f"{nodes[0]} {other} 1\n" for nodes in lists for other in nodes[1:])
        elif kind not in (["*vertices"], ["*arcs"], ["*edges"]):
            if kind not in ([], ["*network"]):
                raise GinsdError(f"{content.label}: Pajek's {title} is not read. Save *Edges.")
            continue
        rows = split_text(content.label, body, SPACES, first_row)
        if kind == ["*vertices"]:
            labels = rows.column(1)[rows.column(1) != ""]
            labelled = names.copy()
            labelled[_node_numbers(rows.column(0)[labels.index], names, content)] = labels.tolist()
            names = labelled if labels.empty or len(set(labelled)) == len(names) else names
        else:
            columns = {"tail": rows.column(0), "head": rows.column(1), WEIGHT: rows.column(2)}
            parts.append(pd.DataFrame(columns).assign(one_way="arcs" in kind[0]))
    if not parts:
        raise GinsdError(f"{content.label} has no *Edges or *Arcs section")
    edges = pd.concat(parts).rename_axis("row")
    tails, heads = (_node_numbers(edges[end], names, content) for end in ("tail", "head"))
    return Edges(names, tails, heads, edges["one_way"].to_numpy(bool), {WEIGHT: edges[WEIGHT]})


def _numbered(count: int, edges: int, content: Content, first: int = 1) -> np.ndarray:
    """Names for the nodes that a file declares. A few bytes must not cost gigabytes."""
    limits.check_limit(count, limits.MAX_NODES, "nodes", content.label)
    lone = "nodes or more without an edge"
    limits.check_limit(count - 2 * edges, limits.MAX_UNMENTIONED_NODES, lone, content.label)
    return np.fromiter(map(str, range(first, first + count)), object, count)


def _node_numbers(cells: pd.Series, names: np.ndarray, content: Content) -> np.ndarray:
    numbers = to_floats(cells)
    valid = (numbers >= 1) & (numbers <= len(names)) & (numbers % 1 == 0)
    refuse(cells, ~valid, content.label, f"is not a node number from 1 to {len(names)}")
    return numbers.astype(np.int64) - 1
