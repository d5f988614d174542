"""The commands and their options. Nothing heavy is imported, so that `--help` is quick."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from pathlib import Path
from textwrap import fill
from typing import Any

from ginsd.detection.registry import METHODS
from ginsd.diffusion.models import SPREAD_MODELS

_GRAPH = "an edge list (text, workbook, Parquet), GML, GraphML, GEXF, JSON, Pajek, .mtx or .npz"
_OBSERVATIONS = "a table with the column node, and any of state (yes, no, ?), time and parent"


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="ginsd",
        description="Find where a rumor started, and whom to tell the truth first.",
        epilog="Results go to stdout, and explanations to stderr. See `ginsd COMMAND --help`.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for add in (_locate, _contain, _simulate, _train):
        add(commands)
    init = commands.add_parser("init", help="copy the experiment pipeline into a new folder")
    init.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    return parser


def _command(
    commands: Any, name: str, summary: str, details: str, *examples: str
) -> ArgumentParser:
    # Options that are left out stay out, so the defaults are the Python API's.
    parser = commands.add_parser(
        name,
        help=summary,
        description=fill(f"{summary.capitalize()}. {details}", 78),
        epilog="examples:\n" + "\n".join(f"  ginsd {name} {example}" for example in examples),
        formatter_class=RawDescriptionHelpFormatter,
        argument_default=SUPPRESS,
    )
    parser.add_argument("graph", metavar="GRAPH", type=Path, help=_GRAPH)
    parser.add_argument("-q", "--quiet", action="store_true", help="leave out the summaries")
    add = parser.add_argument_group("reading the graph").add_argument
    add("--ends", metavar="A,B", help="the two columns of nodes, by heading or by number from 1")
    add("--directed", action="store_true", help="a row `a b` means only that a can tell b")
    add("--undirected", action="store_false", dest="directed", help="even if the file has arcs")
    add(
        "--probability",
        metavar="COLUMN",
        help="the column or attribute with each edge's chance to pass the rumor on "
        "(default: one called probability or p; an unnamed third column is `weight`)",
    )
    return parser


def _locate(commands: Any) -> None:
    parser = _command(
        commands,
        "locate",
        "name the likely sources of a rumor",
        "Prints a row for each node that could be a source, likeliest first: its probability, and "
        "when and from whom it heard.",
        "edges.csv heard.csv --plot sources.png",
        "edges.csv cases.xlsx --node case_id --time onset --cascade outbreak",
        "edges.csv heard.csv --weights gin-sd.model -o sources.xlsx",
    )
    _observations(parser)
    _method(parser, "posterior, which needs no training")
    add = parser.add_argument
    add("--weights", metavar="MODEL", type=Path, help="a model from `ginsd train` or the pipeline")
    add("--p", type=float, help="the chance that a node tells a neighbour (default: estimated)")
    add("--sources", metavar="N", type=int, help="how many sources there are, if that is known")
    _seed(parser)
    _threads(parser)
    _outputs(parser, "the likely sources and whom they told")


def _contain(commands: Any) -> None:
    parser = _command(
        commands,
        "contain",
        "choose whom to tell the truth first",
        "Prints rank,node,saved,saved_low,saved_high: how many are spared the rumor by telling "
        "each node and those above it, with a 95% interval that takes in what is unknown about "
        "the rumor.",
        "edges.csv heard.csv -k 5 --plot plan.png",
        "edges.csv --source Ann --delay 2 -k 5 --p 0.2",
    )
    _observations(parser, nargs="?", default=None)
    add = parser.add_argument
    add("-k", type=int, help="how many nodes can be told (default: 10)")
    add("--source", metavar="NODE", action="append", help="in place of observations; may repeat")
    add("--delay", metavar="R", type=int, help="steps that it spreads from --source (default: 0)")
    add(
        "--p",
        type=float,
        help="the rumor's chance to cross an edge "
        "(default: the graph's own, else inferred from the observations, else 0.1)",
    )
    add(
        "--p-limiting",
        metavar="P",
        type=float,
        help="the truth's own chance to cross an edge; 0 is blocking or vaccinating "
        "(default: it spreads as readily as the rumor)",
    )
    add(
        "--model",
        choices=("coicm", "mcicm"),
        help="coicm: rumor and truth share the edges that work (default); mcicm: the truth has its "
        "own chance, 1 unless --p-limiting sets it",
    )
    add(
        "--exclude",
        metavar="NODE_OR_FILE",
        action="append",
        help="a node that cannot be told, or a file that lists such nodes; may repeat",
    )
    _set(parser, "a setting of the posterior, such as effort=4")
    _seed(parser)
    _threads(parser)
    _outputs(parser, "the curve of people saved")


def _simulate(commands: Any) -> None:
    parser = _command(
        commands,
        "simulate",
        "spread a rumor on your graph, to try a method",
        "Writes an observations file, and beside it NAME.truth.csv with the real sources.",
        "edges.csv -o trial.csv --sources 3 --hide 0.3",
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, required=True, help=".csv, .tsv or .xlsx"
    )
    _force(parser)
    _rumors(parser)


def _train(commands: Any) -> None:
    parser = _command(
        commands,
        "train",
        "fit a learned detector to your graph",
        "It learns from simulated rumors, so make them like yours. The model is for "
        "`ginsd locate --weights`.",
        "edges.csv -o gin-sd.model",
        "edges.csv -o gcnsi.model --method gcnsi --sources 1 --set steps=1000",
    )
    add = parser.add_argument
    add("-o", "--output", metavar="MODEL", type=Path, required=True, help="the file to write")
    _force(parser)
    _method(parser, "gin-sd")
    add("--snapshots", metavar="N", type=int, help="rumors to simulate (default: 100)")
    _rumors(parser)


def _observations(parser: ArgumentParser, **optional: Any) -> None:
    parser.add_argument("observations", metavar="OBSERVATIONS", help=_OBSERVATIONS, **optional)
    add = parser.add_argument_group(
        "reading the observations", "A COLUMN is a heading, a number from 1, or `none`."
    ).add_argument
    add("--node", metavar="COLUMN", help="who the row is about")
    add("--state", metavar="COLUMN", help="whether they have heard: yes, no, recovered or ?")
    add("--time", metavar="COLUMN", help="when they heard; DATE,CLOCK joins two columns")
    add("--parent", metavar="COLUMN", help="who told them")
    add("--cascade", metavar="COLUMN", help="which rumor the row is about; `locate` answers each")
    add("--now", metavar="TIME", help="when the observations were taken, written like their times")
    add(
        "--unlisted",
        choices=("not-heard", "unknown"),
        help="nodes that the file leaves out (default: unknown if it lists some who have not "
        "heard, else not-heard)",
    )
    add("--dates", choices=("day-first", "month-first"), help="how to read 03/04/2026")
    add("--trust-times", action="store_true", help="go on though a time looks like a slip")


def _method(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--method", metavar="NAME", help=f"{', '.join(METHODS)} (default: {default})"
    )
    _set(parser, "a parameter of the method, such as steps=3")


def _set(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--set", metavar="NAME=VALUE", action="append", type=_setting, help=f"{meaning}; may repeat"
    )


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write {text!r} as NAME=VALUE")
    return name.strip().replace("-", "_"), value.strip()


def _rumors(parser: ArgumentParser) -> None:
    _seed(parser)
    add = parser.add_argument_group("the simulated rumors").add_argument
    add("--sources", metavar="N", type=float, help="a count, or a share of nodes (default: 0.05)")
    add("--reach", metavar="SHARE", type=float, help="stop once so many have heard (default: 0.3)")
    add("--hide", metavar="SHARE", type=float, help="nodes of unknown state (default: 0.2)")
    add(
        "--p",
        type=float,
        help="the chance that a node tells a neighbour (default: the graph's own, else each node "
        "draws one from 0.1 to 0.5)",
    )
    models = "; ".join(f"{name}: {model.summary}" for name, model in SPREAD_MODELS.items())
    add("--model", choices=tuple(SPREAD_MODELS), help=f"{models} (default: ic)")
    add("--duration", metavar="TIME", type=float, help="stop at this time, and not at --reach")
    add("--rate", type=float, help="sir: the rate of infecting each neighbour (default: 0.5)")
    add("--recovery", metavar="RATE", type=float, help="sir: the rate of recovery (default: 1)")
    add("--no-times", action="store_false", dest="times", help="observe states only")
    add("--parents", action="store_true", help="also observe who told whom")


def _force(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="replace a file that this command did not write"
    )


def _seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, help="for the simulations (default: 0)")


def _threads(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--threads",
        metavar="N",
        type=int,
        help="the answer is the same on any (default: all cores)",
    )


def _outputs(parser: ArgumentParser, picture: str) -> None:
    add = parser.add_argument
    add(
        "-o", "--output", metavar="FILE", type=Path, help="write .csv, .tsv, .json or .xlsx instead"
    )
    add("--plot", metavar="FILE", type=Path, help=f"draw {picture}: .png, .pdf or .svg")
