"""Each command: check its files, call the Python API, write the result."""

import logging
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

import ginsd
from ginsd.api.inputs import GRAPH_READING
from ginsd.cli.outputs import check_writable, spare_others_model, spare_others_trial
from ginsd.detection.parameters import checked_parameters
from ginsd.detection.registry import find_method
from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.io.cells import examples
from ginsd.io.names import spelt_names
from ginsd.io.observations import listed_names
from ginsd.io.results import PLOT_SUFFIXES, TABLE_SUFFIXES, check_suffix, print_table, write_table

log = logging.getLogger(__name__)

_TERMINAL_ROWS = 20


def locate(observations: str, output: Path | None = None, **options: Any) -> None:
    _check_answer_files(output, options, observations, options.get("weights"))
    options |= _parameters(options, "posterior")
    table = ginsd.locate(_graph(options), observations, **options)
    _answer(table, output, options.get("plot"))
    if failed := list(table.attrs.get("failed", ())):
        raise GinsdError(
            f"the answer lacks {len(failed):,} of the cascades: {examples(failed, 20)}"
        )


def contain(observations: str | None, output: Path | None = None, **options: Any) -> None:
    _check_answer_files(output, options, observations, *options.get("exclude", ()))
    graph = _graph(options)
    if "set" in options:
        options["settings"] = dict(options.pop("set"))
    if "exclude" in options:
        options["exclude"] = _excluded(options["exclude"], graph)
    _answer(ginsd.contain(graph, observations, **options), output, options.get("plot"))


def simulate(output: Path, force: bool = False, **options: Any) -> None:
    check_suffix(output, (".csv", ".tsv", ".xlsx"))
    truth_file, graph_file = output.with_suffix(f".truth{output.suffix}"), options["graph"]
    check_writable([output, truth_file], [graph_file])
    if not force:
        spare_others_trial(output, truth_file)
    reading = _reading_flags(options)
    observations, truth = ginsd.simulate(_graph(options), **options)
    write_table(observations, output)
    write_table(truth, truth_file)
    log.info(f"Wrote the observations to {output}, and the truth to {truth_file}.")
    log.info(f"Next: ginsd locate {shlex.join([str(graph_file), str(output), *reading])}")


def train(output: Path, force: bool = False, **options: Any) -> None:
    graph_file, reading = options["graph"], _reading_flags(options)
    check_writable([output], [graph_file])
    if output.suffix.lower() in (*TABLE_SUFFIXES, *PLOT_SUFFIXES):
        raise GinsdError(f"a model is not a {output.suffix} file. Call it {output.stem}.model.")
    if not force:
        spare_others_model(output)
    parameters = _parameters(options, "gin-sd")
    ginsd.train(_graph(options), parameters=parameters, **options).save(output)
    words = [str(graph_file), "OBSERVATIONS", "--weights", str(output), *reading]
    log.info(f"Wrote {output}. Next: ginsd locate {shlex.join(words)}")


def init(folder: Path) -> None:
    from ginsd.cli.init import copy_workflow

    copy_workflow(folder)
    log.info(
        f"Copied the workflow into {folder}. To run it on the built-in graphs:\n"
        f"  cd {shlex.quote(str(folder))}\n"
        "  snakemake --cores 2 --configfile config/demo.yaml"
    )


COMMANDS: dict[str, Callable[..., None]] = {
    command.__name__: command for command in (locate, contain, simulate, train, init)
}


def _graph(options: dict[str, Any]) -> Graph:
    """Read the graph, and take its options out."""
    reading = {name: options.pop(name, None) for name in GRAPH_READING}
    return ginsd.read_graph(options.pop("graph"), **reading)


def _reading_flags(options: dict[str, Any]) -> list[str]:
    """What makes another command read the graph in the same way."""
    direction = {True: ["--directed"], False: ["--undirected"], None: []}[options.get("directed")]
    named = ((f"--{name}", options[name]) for name in ("probability", "ends") if name in options)
    return direction + [word for pair in named for word in pair]


def _parameters(options: dict[str, Any], default_method: str) -> dict[str, Any]:
    """Take `--set` out of the options."""
    settings = dict(options.pop("set", ()))
    if settings and "weights" in options:
        raise GinsdError("--set does not go with --weights: the model has its own settings")
    method = find_method(options.get("method", default_method)) if settings else None
    return checked_parameters(method.parameters, settings) if method else {}


def _excluded(words: list[str], graph: Graph) -> list[str]:
    """Each word is a node, or else a file that lists nodes."""
    nodes = pd.Series(words).isin(spelt_names(graph))
    files = {
        word for word, node in zip(words, nodes, strict=True) if not node and Path(word).is_file()
    }
    return [name for word in words for name in (listed_names(word) if word in files else [word])]


def _check_answer_files(
    output: Path | None, options: dict[str, Any], *inputs: str | Path | None
) -> None:
    check_writable([output, options.get("plot")], [options["graph"], *inputs])
    if output is not None:
        check_suffix(output, TABLE_SUFFIXES)


def _answer(table: pd.DataFrame, output: Path | None, plot: Path | None) -> None:
    if output is None:
        print_table(table, sys.stdout)
        if sys.stdout.isatty() and len(table) > _TERMINAL_ROWS:
            log.info(f"{len(table):,} rows, best first. Add `| head` for the top, or -o FILE.")
    else:
        write_table(table, output)
        log.info(f"Wrote {len(table):,} rows to {output}.")
    if plot is not None:
        log.info(f"Drew {plot}.")
