import gzip
import hashlib
import io
import threading
import zipfile
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ginsd.artifacts import read_artifact
from ginsd.errors import GinsdError
from ginsd.pipeline import downloads
from ginsd.pipeline.config import GraphEntry
from ginsd.pipeline.datasets import DATASETS, Dataset
from ginsd.pipeline.downloads import PublishedFile, fetch
from ginsd.pipeline.graphs import store_built_in, store_own
from ginsd.pipeline.storage import load_graph

EDGES = b"a b\nb c\n"


def zipped():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("net/edges.txt", EDGES)
        archive.writestr("net/other.txt", "x")
    return packed.getvalue()


FILES = {
    "/busy-once.txt": EDGES,
    "/edges.txt.gz": gzip.compress(EDGES),
    "/net.zip": zipped(),
    "/wrong.txt": b"<html>Sign in</html>",
    "/cut.gz": gzip.compress(EDGES)[:-9],
}


@pytest.fixture
def published(monkeypatch):
    """Describes our file as lying at these paths of a server on loopback."""
    finished, asked = threading.Event(), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/silent":
                finished.wait(30)
                return
            asked.append(self.path)
            if self.path == "/busy-once.txt" and asked.count(self.path) == 1:
                self.send_error(503)
                return
            self.send_response(200 if self.path in FILES else 404)
            self.end_headers()
            self.wfile.write(FILES.get(self.path, b""))

    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(downloads, "RETRIES", 1)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        root, digest = f"http://127.0.0.1:{server.server_port}", hashlib.sha256(EDGES).hexdigest()
        yield lambda *paths: PublishedFile(
            "edges.txt.gz", tuple(root + path for path in paths), digest, "net/edges.txt"
        )
        finished.set()
        server.shutdown()


@pytest.mark.parametrize("path", ["/edges.txt.gz", "/net.zip"])
def test_a_download_is_kept_and_then_used(published, tmp_path, monkeypatch, path):
    assert fetch(published(path), tmp_path / "data") == EDGES
    monkeypatch.delitem(FILES, path)
    assert fetch(published(path), tmp_path / "data") == EDGES


@pytest.mark.parametrize("first", ["/absent", "/wrong.txt", "/cut.gz", "/silent"])
def test_the_second_source_stands_in(published, tmp_path, first):
    assert fetch(published(first, "/edges.txt.gz"), tmp_path) == EDGES
    assert [path.name for path in tmp_path.iterdir()] == ["edges.txt.gz"]


def test_a_server_that_is_busy_once_is_asked_again(published, tmp_path):
    assert fetch(published("/busy-once.txt"), tmp_path) == EDGES


def test_a_download_past_the_limit_is_given_up(published, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_BYTES", 10)
    with pytest.raises(GinsdError, match="larger than 10 bytes"):
        fetch(published("/net.zip"), tmp_path)


def test_failure_leaves_no_file_and_says_what_to_do(published, tmp_path):
    file = published("/absent.zip", "/wrong.txt")
    with pytest.raises(GinsdError) as failure:
        fetch(file, tmp_path)
    for part in [*file.urls, "404", "checksum", str(tmp_path / "absent.zip"), "make demo"]:
        assert part in str(failure.value)
    assert not list(tmp_path.iterdir())


def test_a_local_file_with_other_content_is_refused_and_kept(published, tmp_path):
    (tmp_path / "edges.txt").write_text("a z\n")
    with pytest.raises(GinsdError, match=r"edges\.txt: its content has the checksum"):
        fetch(published("/edges.txt.gz"), tmp_path)
    assert (tmp_path / "edges.txt").read_text() == "a z\n"


def test_the_counts_are_checked(published, tmp_path):
    dataset = asdict(Dataset(3, 3, "", published("/edges.txt.gz")))
    with pytest.raises(GinsdError, match="should have 3 nodes and 3 edges, but has 3 and 2"):
        store_built_in(tmp_path / "graph", "net", **dataset, data_dir=tmp_path)


@pytest.mark.parametrize("name", [name for name in DATASETS if DATASETS[name].file])
def test_the_real_graphs_pass_their_checks(real_data, tmp_path, name):
    dataset = DATASETS[name]
    folder = real_data / ("single-source" if "Sterchi" in dataset.credit else "graphs")
    if not any((folder / local).exists() for local in dataset.file.local_names):
        pytest.skip(f"{name} is not in {folder}")
    store_built_in(tmp_path / "graph", name, **asdict(dataset), data_dir=folder)
    graph = load_graph(tmp_path / "graph")
    assert (len(set(graph.names)), graph.n_edges) == (dataset.nodes, dataset.edges)


def test_a_graph_in_the_config_may_name_its_ends(tmp_path):
    (tmp_path / "calls.csv").write_text("day,caller,callee\n1,a,b\n2,b,c\n")
    entry = GraphEntry(path=str(tmp_path / "calls.csv"), ends=["caller", 3])
    store_own(
        str(tmp_path / "graph"),
        "calls",
        sha256="",
        **entry.model_dump(exclude={"snapshots", "snapshot_file"}),
    )
    assert read_artifact(tmp_path / "graph", "graph").details["nodes"] == 3
