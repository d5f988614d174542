"""Whatever pandas and NetworkX write, with their various options, is read back right or stops."""

import csv
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ginsd import GinsdError, Graph, read_graph, read_observations

NAMINGS = [
    str,
    lambda i: str(1294030472427835393 + i),
    lambda i: f"user{i}",
    lambda i: "".join("aeiou"[int(digit) % 5] + "bçdfghjklm"[int(digit)] for digit in f"{i:02}"),
    lambda i: f"Zoë {chr(65 + i)}., Jr",
]
networks = st.builds(
    lambda n, density, seed, name: nx.relabel_nodes(
        nx.Graph(list(nx.gnm_random_graph(n, int(n * density), seed).edges)), name
    ),
    st.integers(6, 25),
    st.sampled_from([0.7, 1, 2]),
    st.integers(0, 10**6),
    st.sampled_from(NAMINGS),
)
csv_options = st.fixed_dictionaries(
    {
        "sep": st.sampled_from(",;\t| "),
        "index": st.booleans(),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "lineterminator": st.sampled_from(["\n", "\r\n"]),
        "decimal": st.sampled_from(".,"),
        "compression": st.sampled_from([None, "gzip", "zip"]),
    }
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trips") / "file"


def pairs(graph):
    return set(zip(graph.name_of(graph.tails), graph.name_of(graph.indices), strict=True))


def write_frame(frame, path, kind, options):
    if kind == "csv":
        # Between spaces, a blank cell would leave no trace.
        blank = options["index"] or frame.isna().any(axis=None)
        frame.to_csv(path, **options | ({"sep": "\t"} if blank and options["sep"] == " " else {}))
    elif kind == "parquet":
        frame.to_parquet(path)
    else:
        with path.open("wb") as stream:
            frame.to_excel(stream, index=options["index"], header=options.get("header", True))


KINDS = st.sampled_from(["csv", "csv", "csv", "parquet", "xlsx"])


@settings(max_examples=100)
@given(
    networks,
    st.sampled_from([("source", "target"), ("From", "To"), ("caller", "callee"), None]),
    st.sampled_from([None, "weight", "count", "day"]),
    st.booleans(),
    KINDS,
    csv_options,
)
def test_edge_tables(path, network, titles, extra, extra_first, kind, options):
    frame = pd.DataFrame(network.edges, columns=titles or ("a", "b"))
    if extra:
        draws = np.random.default_rng(len(frame)).integers(1, 9, len(frame))
        days = pd.Timestamp("2026-03-01") + pd.to_timedelta(draws, "D")
        values = {"weight": draws / 16, "count": draws * 100, "day": days}[extra]
        frame.insert(0 if extra_first else 2, extra, values)
    write_frame(frame, path, kind, options | {"header": bool(titles)})
    try:
        graph = read_graph(path)
    except GinsdError as stop:
        assert titles in (("caller", "callee"), None), stop
    else:
        assert pairs(graph) == pairs(Graph.from_networkx(network))
    if titles:
        assert pairs(read_graph(path, ends=titles)) == pairs(Graph.from_networkx(network))


WRITERS = [
    nx.write_gml,
    nx.write_graphml,
    nx.write_gexf,
    nx.write_pajek,
    lambda network, path: path.write_text(json.dumps(nx.node_link_data(network, edges="links"))),
    lambda network, path: nx.write_edgelist(network, path, delimiter="\t"),
    lambda network, path: nx.write_edgelist(network, path, delimiter=";", data=["weight"]),
    lambda network, path: nx.write_weighted_edgelist(network, path, delimiter="|"),
]


@settings(max_examples=100)
@given(networks, st.sampled_from(WRITERS), st.booleans())
def test_networkx_formats(path, network, write, directed):
    network = nx.DiGraph(list(network.edges)) if directed else network.copy()
    nx.set_edge_attributes(
        network, {e: 2.0 ** -(i % 20) for i, e in enumerate(network.edges)}, "weight"
    )
    write(network, path)
    graph = read_graph(path, directed=directed, probability="weight")
    arcs = zip(graph.name_of(graph.tails), graph.name_of(graph.indices), strict=True)
    assert dict(zip(arcs, graph.probabilities, strict=True)) == {
        (a, b): weight for a, b, weight in network.to_directed().edges(data="weight")
    }


@given(
    networks,
    st.sampled_from(" ,;\t"),
    st.sampled_from([nx.write_adjlist, nx.write_multiline_adjlist]),
)
def test_adjacency_lists_never_lose_an_edge(path, network, delimiter, write):
    assume(not any("," in name for name in network))
    write(network, path, delimiter=delimiter)
    try:
        assert pairs(read_graph(path)) == pairs(Graph.from_networkx(network))
    except GinsdError as stop:
        assert "adjacency list" in str(stop)


@settings(max_examples=100)
@given(
    networks,
    st.sampled_from(
        [("node", "state", "time"), ("ID", "Status", "Date"), ("case", "ill", "onset")]
    ),
    st.sampled_from([("yes", "no"), (True, False), (1, 0)]),
    st.sampled_from(["numbers", "dates", "zoned", "elapsed"]),
    st.permutations(range(3)),
    KINDS,
    csv_options,
)
def test_sheets(path, network, titles, words, clock, order, kind, options):
    graph, rng = Graph.from_networkx(network), np.random.default_rng(len(network.edges))
    heard = np.arange(graph.n_nodes) % 3 < 2
    seconds = pd.Series(rng.integers(0, 10**6, graph.n_nodes)).where(heard)
    elapsed = pd.to_timedelta(seconds, "s")
    times = {
        "numbers": seconds + 0.5,
        "dates": pd.Timestamp("2026-03-04") + elapsed,
        "zoned": (pd.Timestamp("2026-03-25", tz="Europe/Paris") + elapsed).astype(str),
        "elapsed": elapsed.astype(str),
    }[clock]
    frame = pd.DataFrame(
        dict(zip(titles, (graph.names, np.where(heard, *words), times), strict=True))
    )
    write_frame(frame.iloc[:, order], path, kind, options)
    named = {}
    if titles[0] == "case":
        with pytest.raises(GinsdError, match="Its columns are"):
            read_observations(path, graph)
        named = dict(zip(("node", "state", "time"), titles, strict=True))
    seen = read_observations(path, graph, **named)
    assert list(seen.states) == list(np.where(heard, 1, -1))
    np.testing.assert_array_equal(seen.times, seconds - seconds.min())
