"""From the names in a user's table to the graph's nodes."""

import logging
from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.io.cells import TEXT, check_names, examples, loose_names, refuse
from ginsd.io.results import FORMULA_GUARD

log = logging.getLogger(__name__)

MISSING = -1


def all_names(graph: Graph) -> np.ndarray:
    return graph.name_of(np.arange(graph.n_nodes)).astype(object, copy=False)


def spelt_names(graph: Graph) -> pd.Series:
    """As text, indexed by node."""
    return pd.Series(all_names(graph)).astype(TEXT)


def find_nodes(graph: Graph, names: pd.Series, label: str) -> np.ndarray:
    """Each name's node, or MISSING.

    A name that is not in the graph is matched to the one node, not otherwise listed, that differs
    from it only as a spreadsheet or a typist would change it: `7` for `007`, `ann` for `Ann`.
    """
    known = as_index(all_names(graph))
    nodes = known.get_indexer(as_index(names.to_numpy(object)))
    strangers = names[nodes == MISSING]
    if strangers.empty:
        return nodes
    text = strangers.astype(TEXT)
    check_names(text, label)
    text = text.str.removeprefix(FORMULA_GUARD)
    spelt = spelt_names(graph)
    if names.name == "node":  # listing both spellings means two nodes
        spelt = spelt.drop(np.unique(nodes[nodes != MISSING]))
    found = _look_up(text, spelt, label)
    guessed = found == MISSING
    found[guessed] = _look_up(loose_names(text[guessed]), loose_names(spelt), label)
    nodes[nodes == MISSING] = found
    if (guessed := guessed & (found != MISSING)).any():
        pairs = zip(text[guessed], known[found[guessed]], strict=True)
        changes = [f"{typed} as {name}" for typed, name in pairs]
        log.warning(f"{label}: names read with the graph's spelling: {examples(changes)}.")
    return nodes


def named_nodes(graph: Graph, names: Iterable[Hashable]) -> list[int]:
    """Nodes that the user names outright, all of which must be there."""
    wanted = pd.Series(list(names), dtype=object)
    nodes = find_nodes(graph, wanted, "the named nodes")
    for name in wanted[nodes == MISSING][:1]:
        known = examples(all_names(graph))
        raise GinsdError(f"{name!r} is not in the graph, whose nodes are {known}")
    return nodes.tolist()


def with_lone_nodes(graph: Graph, names: np.ndarray) -> Graph:
    """The graph, and after its nodes these, which have no edge."""
    return replace(
        graph,
        indptr=np.pad(graph.indptr, (0, len(names)), mode="edge"),
        names=np.concatenate([all_names(graph), names]),
    )


def as_index(names: np.ndarray | pd.Series) -> pd.Index:
    return pd.Index(names, dtype="object", tupleize_cols=False)


def _look_up(wanted: pd.Series, spelt: pd.Series, label: str) -> np.ndarray:
    """`spelt` is indexed by node."""
    near = spelt[spelt.isin(wanted.unique())]
    problem = "is not in the graph, and several nodes are spelt almost like it"
    refuse(wanted, wanted.isin(near[near.duplicated()]), label, problem)
    return np.append(near.index, MISSING)[pd.Index(near).get_indexer(pd.Index(wanted))]
