"""Files as other programs write them. Each folder of exports/ holds one rumor on eight nodes."""

import json
import shlex
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

from ginsd import GinsdError, read_graph, read_observations
from ginsd.cli.main import main

EXPORTS = Path(__file__).parent / "exports"
EDGES = [(1, 2), (1, 3), (2, 4), (3, 4), (4, 5), (5, 6), (3, 7), (6, 8)]


@pytest.fixture
def locate(capsys):
    """The exit status, the sources named and stderr, for a folder's two files."""

    def run(folder, *options):
        heard, graph = sorted((EXPORTS / folder).iterdir(), key=lambda p: p.stem != "heard")
        status = main(["locate", str(graph), str(heard), *options])
        out, err = capsys.readouterr()
        rows = [line.split(",") for line in out.splitlines()[1:]]
        return status, {row[0] for row in rows if row[2] == "1"}, err

    return run


def edges(graph):
    pairs = zip(graph.name_of(graph.tails), graph.name_of(graph.indices), strict=True)
    return {"-".join(pair if graph.directed else sorted(pair)) for pair in pairs}


@pytest.mark.parametrize(
    ("folder", "source"),
    [
        ("cynetdiff-activation-prob", "ana"),
        ("epicontacts-header", "ana"),
        ("excel-cp1252", "Åsa"),
        ("excel-serial-mixed", "ana"),
        ("float-ids", "1"),
        ("gexf", "ana"),
        ("nodexl-workbook", "ana"),
    ],
)
def test_read_with_no_option(locate, folder, source):
    status, sources, err = locate(folder)
    assert (status, sources) == (0, {source})
    assert "8 nodes, 8 undirected edges" in err


@pytest.mark.parametrize(
    ("folder", "options", "source"),
    [
        ("sociopatterns-tij", "--ends 2,3", "1"),
        ("pandas-index-unnamed", "--ends 2,3", "1"),
        ("r-write-csv-v1-v2", "--ends V1,V2", "1"),
        ("gephi-french-type", "--directed", "ana"),
        ("linelist-onset", "--time 'Date of symptom onset'", "ana"),
        ("linelist-patient-id", "--node patient_id --state none --time symptom_onset_date", "ana"),
        ("row-id-before-name", "--node person", "1"),
        ("godata-cases", "--node uuid --time date_of_onset", "ana"),
    ],
)
def test_a_stop_shows_the_columns_and_the_option_that_settles_it(locate, folder, options, source):
    status, _, err = locate(folder)
    assert status == 1
    assert "Its columns are:\n   1  " in err
    assert err.endswith(f"add {options}\n")
    status, sources, err = locate(folder, *shlex.split(options))
    assert (status, sources) == (0, {source})
    assert "8 nodes, 8 " in err


@pytest.mark.parametrize(
    ("folder", "cause"),
    [
        ("gephi-adjacency-csv", "looks like an adjacency list"),
        ("adjacency-list", "looks like an adjacency list"),
        ("twitter15-tree", "propagation tree"),
        ("twarc-network-hashtags", "could be a comment or an edge"),
    ],
)
def test_refusals_give_the_true_cause(locate, folder, cause):
    status, _, err = locate(folder)
    assert status == 1
    assert cause in err


def test_cases_whose_infector_is_rs_na_are_sources(locate):
    assert locate("r-na-node")[1] == {"ana", "ivy", "kai"}


def test_rs_bare_na_is_a_gap(save):
    assert "NA" not in read_graph(EXPORTS / "r-na-node/edges.csv").names
    assert edges(read_graph(save('"from","to"\n"NA","a"\nNA,"b"\n'))) == {"NA-a"}
    assert edges(read_graph(save('from,to\nNA,EU\nEU,"Asia, east"\n'))) >= {"EU-NA"}
    assert edges(read_graph(save("from,to\nNA,1\n1,2\n"))) == {"1-2"}


def test_states_0_1_2(locate):
    folder = EXPORTS / "ndlib-status"
    seen = read_observations(folder / "heard.csv", read_graph(folder / "edges.csv"))
    assert set(seen.graph.names[seen.recovered]) == set("12347")
    assert set(seen.graph.names[seen.heard]) == set("123457")
    assert locate("ndlib-status")[0] == 0


@pytest.mark.parametrize(
    ("name", "hours"), [("elapsed", [0, 6, 21.6, 36]), ("past_midnight", [0, 1.2, 2.88, 4.8])]
)
def test_a_workbooks_clock_may_pass_a_day(name, hours):
    folder = EXPORTS / "elapsed-times"
    seen = read_observations(folder / f"{name}.xlsx", read_graph(folder / "edges.csv"))
    assert seen.times / 3600 == pytest.approx(hours)


def test_graphml_may_mix_arcs_and_edges(locate):
    assert locate("graphml-mixed")[1] == {"ana"}
    found = edges(read_graph(EXPORTS / "graphml-mixed/net.graphml"))
    assert len(found) == 9
    assert {"ana-bo", "fay-hal", "hal-fay"} <= found


def test_gexf_may_mix_arcs_and_edges(save):
    nodes = "".join(f'<node id="{i}" label="{name}"/>' for i, name in enumerate("abc"))
    links = (
        '<edge id="0" source="0" target="1" type="directed"/><edge id="1" source="1" target="2"/>'
    )
    text = f"<graph><nodes>{nodes}</nodes><edges>{links}</edges></graph></gexf>"
    assert edges(read_graph(save('<gexf xmlns="http://www.gexf.net/1.3">' + text))) == {
        "a-b",
        "b-c",
        "c-b",
    }


def test_a_probability_for_each_way_needs_a_direction():
    path = EXPORTS / "two-way-probabilities/edges.csv"
    with pytest.raises(GinsdError, match="add --directed"):
        read_graph(path)
    assert list(read_graph(path, directed=True).probabilities) == [1, 0]
    assert list(read_graph(path, directed=False).probabilities) == [1, 1]


def test_unread_columns_of_edges_are_named(locate, save, caplog):
    assert "add --probability activation_prob" in locate("cynetdiff-activation-prob")[2]
    read_graph(save("i,j,contact time\na,b,20\nb,c,40\n"))
    assert caplog.messages[-1].endswith("'contact time' went unread.")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("konect_mixedws.tsv", {"1-2", "2-3", "3-4"}),
        ("latin1.gml", {"José-b"}),
        ("nested.graphml", {"a-b", "b-c", "c-d"}),
    ],
)
def test_awkward_graph_files(name, expected):
    assert edges(read_graph(EXPORTS / "graphs-only" / name)) == expected


def test_gml_may_leave_the_point_out_of_a_small_number():
    graph = read_graph(EXPORTS / "graphs-only/small_exponent.gml")
    assert graph.probabilities.min() == pytest.approx(1e-05)


@pytest.mark.parametrize(
    ("name", "cause"), [("konect_dyn.tsv", "removes edges"), ("two_networks.paj", "2 networks")]
)
def test_a_file_of_several_graphs_is_refused(name, cause):
    with pytest.raises(GinsdError, match=cause):
        read_graph(EXPORTS / "graphs-only" / name)


@pytest.mark.parametrize(
    "write",
    [
        lambda g, path: path.write_text(json.dumps(nx.node_link_data(g, edges="links"))),
        lambda g, path: path.write_text(json.dumps(nx.node_link_data(g, edges="edges"))),
        lambda g, path: nx.to_pandas_edgelist(g).to_parquet(path),
        lambda g, path: nx.to_pandas_edgelist(g).to_csv(path, sep="\t", encoding="utf-16"),
        lambda g, path: scipy.sparse.save_npz(path, nx.to_scipy_sparse_array(g, sorted(g))),
    ],
)
def test_what_libraries_write(tmp_path, write):
    write(nx.Graph([(a - 1, b - 1) for a, b in EDGES]), tmp_path / "graph.npz")
    assert edges(read_graph(tmp_path / "graph.npz")) == {f"{a - 1}-{b - 1}" for a, b in EDGES}


def test_observations_in_parquet(tmp_path):
    times = pd.to_datetime(["2026-03-04", "2026-03-05", None])
    pd.DataFrame({"node": [1, 2, 3], "time": times}).to_parquet(tmp_path / "heard")
    seen = read_observations(tmp_path / "heard", read_graph(EXPORTS / "float-ids/edges.csv"))
    np.testing.assert_array_equal(seen.times[:3], [0, 86400, np.nan])


def test_arrays_are_refused_by_name(tmp_path):
    scipy.io.savemat(tmp_path / "g.mat", {"A": np.eye(3)})
    np.save(tmp_path / "g.npy", np.eye(3))
    np.savez(tmp_path / "g.npz", edges=np.eye(3))
    for name, cause in (("g.mat", "MATLAB"), ("g.npy", "NumPy"), ("g.npz", "NumPy")):
        with pytest.raises(GinsdError, match=cause):
            read_graph(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "*Vertices 19999999\n*Edges\n1 2\n",
        "%%MatrixMarket matrix coordinate pattern general\n19999999 19999999 1\n1 2\n",
    ],
)
def test_a_few_bytes_cannot_declare_millions_of_nodes(save, text):
    with pytest.raises(GinsdError, match="without an edge, over the limit"):
        read_graph(save(text))


def test_a_stray_cell_cannot_make_a_workbook_vast(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    book.active["A1"], book.active["XFD1048576"] = "source", "x"
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(GinsdError, match="cells in its range"):
        read_graph(tmp_path / "book.xlsx")
