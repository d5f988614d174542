import bz2
import csv
import gzip
import io
import lzma
import tarfile
import zipfile

import networkx as nx
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

from ginsd import GinsdError, read_graph
from ginsd.io import limits

TRIANGLE = {("a", "b"), ("b", "c"), ("a", "c")}
CLEAN = "a b\nb c\nc a\n"


def edges(graph):
    pairs = zip(graph.name_of(graph.tails), graph.name_of(graph.indices), strict=True)
    return {pair if graph.directed else tuple(sorted(pair)) for pair in pairs}


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_ids_that_were_written_as_floats(save):
    assert list(read_graph(save("from,to\n1e+05,7.0\n100000,7\n")).names) == ["100000", "7"]
    assert list(read_graph(save("from,to\n1.0,1.5\n")).names) == ["1.0", "1.5"]


def test_only_whole_lines_are_comments(save):
    graph = read_graph(save("# note\na#1 b\nc d#2\nc d#3\n"))
    assert list(graph.names) == ["a#1", "b", "c", "d#2", "d#3"]
    assert graph.n_edges == 3


def test_ids_stay_as_typed(save):
    names = ["1294030472427835393", "1294030472427835394", "007", "7", "NA", "Zoë"]
    assert list(read_graph(save("{},{}\n{},{}\n{},{}\n".format(*names))).names) == names


@pytest.mark.parametrize(
    "text",
    [
        "a\tb\r\nb\tc\r\nc\ta",
        "a b\rb c\rc a\r",
        "  a   b \n\n# aside\nb\tc\nc a # why\na b\na a\n",
        "\ufeffSource;Target\r\na;b\r\n;\r\nb;c\r\nc;a\r\n",
        'Our network, May\n\n"from","to"\n"a","b"\n"b", "c"\n"c","a"\n',
        "sep=;\nnode_1;node_2\na;b\nb;c\nc;a\n",
        ",weight,source,target\n0,3,a,b\n1,1,b,c\n2,9,c,a\n",
        "from to\na b 3\nb c 1\nc a 2\na b 3\n",
        '"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n"3" "c" "a"\n',
        "```csv\nfrom,to\na,b\nb,c\nc,a\n```\n",
        "0,1\na,b\nb,c\nc,a\n",
        "# day source target\n1 a b\n2 b c\n3 c a\n",
        "person,friend\na,b\nb,c\nc,a\n",
        "who,whom,calls\na,b,3\nb,c,1\nc,a,2\n",
        "from,to\na,b\nfrom,to\nb,c\nc,a\n",
        "% sym posweighted\n% 3 3 3\na b 1 1262304000\nb c .5 1262304001\nc a 1 1262304002\n",
        "a b {}\nb c {'weight': 2, 'x': 1}\nc a {'weight': 3, 'x': 1}\n",
        "a b 0,5\nb c 0,25\nc a 0,1\n",
        "3 3\na b\nb c\nc a\n",
        '*Network n\n*Vertices 3\n1 "a" 0.1\n2 "b"\n3 c\n*Arcs\n*Edges\n1 2\n2 3\n3 1 2\n',
        '% note\n*vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Edgeslist\n1 2 3\n2 3\n',
    ],
)
def test_dialects_give_the_clean_graph(save, text):
    graph = read_graph(save(text))
    assert (list(graph.names), edges(graph)) == (["a", "b", "c"], TRIANGLE)
    assert graph.probabilities is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1294030472427835393,5\n5,6\n1.2316E+18,5\n", r"row 3: '1.2316E\+18'.*rounded"),
        ("from,to\na,b\n#NAME?,b\n", "row 3.*spreadsheet's error"),
        ("4 3\n0 1\n1 2\n2 3\n", "row 1: '4 3' could be an edge, or the numbers"),
        ("Ann Lee Bob Ray\nBob Ray Cy Wu\n", "If names hold spaces"),
        ("1 2 3 4\n2 3\n", "one edge a row"),
        ("a,b\nb,c\nc;d\n", "row 3.*not delimited"),
        ('a,b\n"b,c\nc,d\n', "row 2: a quotation mark"),
        ("bob #news\n#news ann\n", "comment or an edge"),
        ("from,to,p\na,b,0.5\nb,c,1.5\n", "row 3: '1.5' is not a probability"),
        ("from,to,p\na,b,\n", "row 2: '' is not a probability"),
        ("node,time\na,1\n", "The graph comes first"),
        ("0,1,0,0,0\n1,0,1,0,0\n0,1,0,1,0\n0,0,1,0,1\n0,0,0,1,0\n", "adjacency matrix"),
        ("id,caller,callee\n1,1,2\n2,2,3\n3,1,3\n", "which two columns"),
        ("day,caller,callee\nMon,a,b\nMon,b,c\n", "add --ends caller,callee"),
        ("source,from,to,target\nx,a,b,y\n", "several pairs"),
        ("node,friends\na,b;c\nb,c\n", "adjacency list"),
        ("a,b,c\nb,c,d\nc,d,a\nd,a,b\n", "adjacency list"),
        ("from,to\nLee, Ann,Bob\n", "row 2: 'Bob' lies beyond"),
        ("digraph G {\n a -> b\n}\n", "DOT"),
        ("", "empty"),
        ("# nothing", "empty"),
        ("from,to\n", "no edges"),
        ("a a\n", "no edge between"),
        ('{"nodes": []}', "JSON"),
        (b"a b\0\0\n", "not text"),
        ("wer,wen\na,b\nb,c\n", "(?s)header or an edge.*add --ends wer,wen"),
        (gzip.compress(CLEAN.encode())[:-9], "cut short"),
        (zipped(one=CLEAN, two=CLEAN), "2 data files"),
        ("graph [ node [ id 1 ", "not valid GML"),
        ("<graphml><graph>", "not valid GraphML"),
        ("*Vertices 2\n*Edges\n1 3\n", "row 3: '3' is not a node number from 1 to 2"),
        ("*Vertices 99999999999\n*Edges\n1 2\n", "over the limit"),
        ("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "Truncated"),
        ("%%MatrixMarket matrix coordinate pattern general\n3 4 1\n1 2\n", "square"),
    ],
)
def test_unclear_files_name_the_cause(save, text, message):
    with pytest.raises(GinsdError, match=message):
        read_graph(save(text))


@pytest.mark.parametrize("text", ["user1,user2\nuser3,user4\n", "u v\nv w\n", "a 1\nb 2\n"])
def test_an_edge_is_not_taken_for_a_header(save, text):
    assert read_graph(save(text)).n_edges == 2


def test_words_above_numbers_are_a_header(save):
    assert list(read_graph(save("My graph\nlinks rechts\n1 2\n2 3\n")).names) == ["1", "2", "3"]


def test_a_doubtful_first_row_and_lone_names_are_reported(save, caplog):
    graph = read_graph(save("wer,wen\na,b\nb,c\nd,\n"), ends=(1, 2))
    assert (graph.n_nodes, graph.n_edges) == (6, 3)
    assert "It is read as an edge" in caplog.text
    assert "from row 4" in caplog.text


def test_names_spelt_almost_alike_are_reported(save, caplog):
    assert read_graph(save("Ann Lee,Bob\nBob,ann\xa0lee\n")).n_nodes == 3
    assert "spelt almost alike" in caplog.text


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compressed_files_and_their_limit(save, pack, monkeypatch):
    assert edges(read_graph(save(pack(CLEAN.encode())))) == TRIANGLE
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 1000)
    with pytest.raises(GinsdError, match="expands to more than"):
        read_graph(save(pack(b"a b\n" * 100_000)))


def test_archives_skip_their_extras(save, tmp_path):
    assert edges(read_graph(save(zipped(README="About", edges=CLEAN)))) == TRIANGLE
    with tarfile.open(tmp_path / "konect.tar.bz2", "w:bz2") as tar:
        tar.add(save("name: x"), "x/meta.x")
        tar.add(save(CLEAN), "x/out.x")
    assert edges(read_graph(tmp_path / "konect.tar.bz2")) == TRIANGLE


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_CELLS", "MAX_NODES"])
def test_size_limits(save, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(GinsdError, match="over the limit of 2"):
        read_graph(save(CLEAN))


@pytest.mark.parametrize("limit", ["MAX_MARKUP_BYTES", "MAX_SHEET_CELLS"])
def test_workbook_limits(workbook, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(GinsdError, match="over the limit of 2"):
        read_graph(workbook([["a", "b"], ["b", "c"]]))


def test_workbooks(workbook):
    book = workbook([["Notes"]], [["source", "target"], [1, 2.0], ["007", 1]])
    assert list(read_graph(book).names) == ["1", "2", "007"]
    with pytest.raises(GinsdError, match=r"row 2.*rounded"):
        read_graph(workbook([["source", "target"], [1294030472427835393, 2]]))


def test_direction_is_declared_by_the_format_or_the_user(save, caplog):
    snap = save("# Directed graph\na b\n")
    assert not read_graph(snap).directed
    assert "--directed" in caplog.text
    assert edges(read_graph(snap, directed=True)) == {("a", "b")}
    konect = save("% asym unweighted\nb a\n")
    assert edges(read_graph(konect)) == {("b", "a")}
    assert not read_graph(konect, directed=False).directed
    mixed = {("1", "2"), ("2", "3"), ("3", "2")}
    assert edges(read_graph(save("*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n"))) == mixed
    assert edges(read_graph(save("Source,Target,Type\n1,2,Directed\n2,3,Undirected\n"))) == mixed


def test_two_sided_konect_ids_stay_apart(save):
    assert edges(read_graph(save("% bip unweighted\n1 1\n2 1\n"))) == {("L1", "R1"), ("L2", "R1")}


def test_weights_are_probabilities_only_if_meant_so(save, caplog):
    named = read_graph(save("from;to;Probability\na;b;0,25\nb;c;50%\n"), directed=True)
    assert list(named.probabilities) == [0.25, 0.5]
    for text in ("a b 0.25\n", "from,to,weight\na,b,0.25\n", "*Vertices 2\n*Edges\n1 2 0.25\n"):
        caplog.clear()
        assert read_graph(save(text)).probabilities is None
        assert "--probability weight" in caplog.text
        assert list(read_graph(save(text), probability="weight").probabilities) == [0.25, 0.25]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.write_pajek])
def test_what_networkx_writes(tmp_path, write, kind):
    network = kind([("Ann Lee", "Zoë", {"weight": 0.25}), ("Zoë", "007", {"weight": 0.5})])
    network.add_node("alone")
    write(network, tmp_path / "graph")
    graph = read_graph(tmp_path / "graph", probability="weight")
    assert list(graph.names) == list(network)
    assert nx.utils.edges_equal(kind(list(edges(graph))).edges, network.edges)
    assert (graph.directed, set(graph.probabilities)) == (network.is_directed(), {0.25, 0.5})


def test_what_scipy_writes(tmp_path):
    scipy.io.mmwrite(tmp_path / "g.mtx", nx.to_scipy_sparse_array(nx.DiGraph([(0, 1), (2, 1)])))
    assert edges(read_graph(tmp_path / "g.mtx")) == {("1", "2"), ("3", "2")}


def test_gml_may_repeat_an_edge(save):
    edge = "edge [ source 0 target 1 ]"
    assert read_graph(save(f"graph [ node [ id 0 ] node [ id 1 ] {edge} {edge} ]")).n_edges == 1


names = st.text('ab7 ,;|"é#=\n', min_size=1, max_size=4).map(lambda text: f"x{text}y")


@given(st.lists(st.tuples(names, names), max_size=6), st.sampled_from(",;\t"))
def test_any_table_that_csv_writes_is_read_back(tmp_path_factory, rows, delimiter):
    rows = [("p", "q"), *rows]
    path = tmp_path_factory.getbasetemp() / "random.csv"
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([("source", "target"), *rows])
    graph = read_graph(path, directed=True)
    assert edges(graph) == {(a, b) for a, b in rows if a != b}


@pytest.mark.parametrize(
    ("name", "directed", "nodes", "count"),
    [
        ("graphs/football.gml", None, 115, 613),
        ("graphs/jazz.zip", None, 198, 2742),
        ("graphs/facebook_combined.txt.gz", None, 4039, 88234),
        ("graphs/musae_ES_edges.csv.gz", None, 4648, 59382),
        ("graphs/lastfm_asia_edges.csv", None, 7624, 27806),
        ("graphs/email-Enron.txt.gz", None, 36692, 183831),
        ("graphs/musae_git_edges.csv.gz", None, 37700, 289003),
        ("graphs/wiki-Vote.txt.gz", True, 7115, 103689),
        ("cascades/christianity/graph.txt", True, 2897, 35624),
        ("cascades/twitter-urls/graph.txt", True, 3140, 12045),
    ],
)
def test_published_files(real_data, name, directed, nodes, count):
    graph = read_graph(real_data / name, directed=directed)
    assert (graph.n_nodes, graph.n_edges, graph.probabilities) == (nodes, count, None)
