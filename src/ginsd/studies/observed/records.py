"""Reading and storing observed cascades: a line each, as `first-user user time user time ...`."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ginsd.artifacts import read_artifact, write_artifact
from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.io.files import Content, read_content
from ginsd.io.graphs import read_graph
from ginsd.pipeline.downloads import PublishedFile, fetch
from ginsd.pipeline.storage import write_graph


class Record(NamedTuple):
    """One cascade. The first user is `users[0]`."""

    users: np.ndarray
    times: np.ndarray


def store_cascades(
    graph: str, cascades: str, name: str, source: dict[str, Any], data_dir: str
) -> None:
    if "paths" in source:
        store_own(graph, cascades, name, **source)
    else:
        store_published(graph, cascades, name, **source, data_dir=data_dir)


def store_published(
    graph: str, cascades: str, name: str, files: list[dict[str, Any]], data_dir: str
) -> None:
    folder = Path(data_dir).expanduser() / name
    beside = folder.parent / ".." / "cascades" / name
    folder = beside if beside.is_dir() and not folder.is_dir() else folder
    edges, *lines = (Content(f["name"], fetch(PublishedFile(**f), folder)) for f in files)
    edges = replace(edges, data=edges.data.partition(b"\n")[2])  # the first line is two counts
    network = read_graph(edges, directed=False)
    _store(graph, cascades, network, lines, {"name": name, "sha256": [f["sha256"] for f in files]})


def store_own(
    graph: str, cascades: str, name: str, paths: list[str], directed: bool | None, sha256: list[str]
) -> None:
    network, lines = read_graph(paths[0], directed=directed), list(map(read_content, paths[1:]))
    _store(graph, cascades, network, lines, {"name": name, "sha256": sha256})


def load_records(path: str) -> list[Record]:
    arrays = read_artifact(path, "observed cascades").arrays
    parts = (np.split(arrays[key], arrays["ends"][:-1]) for key in Record._fields)
    return [Record(*record) for record in zip(*parts, strict=True)]


def parse_cascades(content: Content) -> list[dict[str, float]]:
    """Each cascade's users and times; the first user comes first, with NaN."""
    cascades = []
    for row, line in enumerate(content.text().split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        first, *rest = line.split()
        try:
            pairs = list(zip(rest[::2], map(float, rest[1::2]), strict=True))
        except ValueError:
            pairs = []
        if not pairs or not all(math.isfinite(time) for _, time in pairs):
            raise GinsdError(
                f"{content.label}, row {row}: expected the first user, and then one or more "
                "pairs of a user and a numeric time, all separated by spaces"
            )
        cascade = {first: math.nan}
        for user, time in sorted(pairs, key=lambda pair: pair[1]):
            cascade.setdefault(user, time)  # a user who comes back heard the first time
        if len(cascade) > 1:
            cascades.append(cascade)
    if not cascades:
        raise GinsdError(f"{content.label} holds no cascade of two or more users")
    return cascades


def date_first_users(all_times: list[np.ndarray]) -> None:
    """Put each first user one median gap before the second: the only blank would give them away.

    The gap is the cascade's own, as one shared by all would mark them too. A cascade that has none
    borrows the whole set's.
    """
    gaps = [np.diff(np.unique(times[1:])) for times in all_times]
    pooled = np.concatenate(gaps)
    usual = np.median(pooled) if len(pooled) else 1.0
    for times, own in zip(all_times, gaps, strict=True):
        times[0] = times[1] - (np.median(own) if len(own) else usual)


def _store(
    graph: str, cascades: str, network: Graph, files: list[Content], details: dict[str, Any]
) -> None:
    parsed = [cascade for content in files for cascade in parse_cascades(content)]
    known = list(map(str, network.name_of(np.arange(network.n_nodes))))
    users = {user for cascade in parsed for user in cascade}
    strangers = sorted(users.difference(known))
    if len(strangers) == len(users):
        raise GinsdError(
            f"no user in {files[0].label} is in the graph. The cascades have ids such as "
            f"{strangers[:3]}; the graph, {known[:3]}"
        )
    network = replace(
        network,
        indptr=np.pad(network.indptr, (0, len(strangers)), mode="edge"),
        names=np.array(known + strangers, object),
    )
    number = {name: i for i, name in enumerate(known + strangers)}
    times = [np.fromiter(cascade.values(), np.float64) for cascade in parsed]
    date_first_users(times)
    arrays: dict[str, np.ndarray] = {
        "users": np.array([number[user] for cascade in parsed for user in cascade], np.int32),
        "times": np.concatenate(times),
        "ends": np.cumsum([len(cascade) for cascade in parsed]),
    }
    counts = {"nodes": network.n_nodes, "edges": network.n_edges, "edgeless": len(strangers)}
    print(f"{len(parsed)} cascades; {len(strangers)} of their {len(users)} users have no edge")
    write_graph(graph, network, details | counts)
    write_artifact(cascades, "observed cascades", arrays, details)
