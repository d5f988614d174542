"""Reading an edge list beside NetworkX, and whole commands from start-up to the last row."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import networkx as nx
import numpy as np
import pandas as pd

import ginsd
from benchmarks.harness import Graphs, Row, best_seconds, run_command, seconds_of
from ginsd.graph import Graph
from ginsd.pipeline.synthetic import coauthor_graph

TEN_MILLION_EDGES = 3_050_000  # nodes


def rows(graphs: Graphs) -> Iterator[Row]:
    yield _command("ginsd-help", "", ["--help"], runs=3)
    with TemporaryDirectory() as scratch:
        edges, heard = Path(scratch, "edges.txt"), Path(scratch, "heard.csv")
        # The first run may compile, so only the last graph can do with one.
        for name, runs in (("facebook", 3), ("synthetic-317k", 2)):
            _write_files(graphs[name], edges, heard)
            ours = best_seconds(lambda: ginsd.read_graph(edges), repeats=2)
            theirs = min(seconds_of(lambda: nx.read_edgelist(edges)) for _ in range(2))
            yield Row("read-edge-list", name, ours, "networkx", theirs)
            yield _command("ginsd-locate", name, ["locate", edges, heard], runs)
            with_clock_times(pd.read_csv(heard)).to_csv(heard, index=False)
            yield wall_row("ginsd-locate, clock times", name, ["locate", edges, heard], runs)
        _write_files(coauthor_graph(TEN_MILLION_EDGES, np.random.default_rng(0)), edges, heard)
        yield _command("ginsd-locate", "synthetic-3m", ["locate", edges, heard], runs=1)


def with_clock_times(steps: pd.DataFrame) -> pd.DataFrame:
    within_step = np.random.default_rng(0).random(len(steps))
    return steps.assign(time=3600 * (steps["time"] + within_step))


def wall_row(task: str, graph: str, words: list[str | Path], runs: int) -> Row:
    """For a command that uses all cores: its wall time on two threads."""

    def run() -> tuple[float, float]:
        began = perf_counter()
        _, megabytes = run_command("ginsd", *words, "--threads", "2")
        return perf_counter() - began, megabytes

    seconds, megabytes = min(run() for _ in range(runs))
    return Row(task, graph, seconds, megabytes=megabytes)


def _command(task: str, graph: str, words: list[str | Path], runs: int) -> Row:
    seconds, megabytes = min(run_command("ginsd", *words) for _ in range(runs))
    return Row(task, graph, seconds, megabytes=megabytes)


def _write_files(graph: Graph, edges: Path, heard: Path) -> None:
    """The graph as SNAP would write it, and one rumor of the `paper` scenario."""
    once = graph.tails < graph.indices
    ends = {"tail": graph.name_of(graph.tails[once]), "head": graph.name_of(graph.indices[once])}
    pd.DataFrame(ends).to_csv(edges, sep="\t", header=False, index=False)
    ginsd.simulate(graph)[0].to_csv(heard, index=False)
