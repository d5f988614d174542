"""What every graph format comes down to, and the rules for direction and probabilities."""

import logging
import shlex
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ginsd.errors import GinsdError, unknown_name
from ginsd.graph import Graph
from ginsd.io import limits
from ginsd.io.cells import as_text, examples, to_floats
from ginsd.io.columns import find_title, heading

log = logging.getLogger(__name__)

WEIGHT = "weight"  # what an edge's value is called where the file gives it no name
_PROBABILITY_HEADINGS = ("probability", "prob", "p", "chance")


@dataclass(eq=False)
class Edges:
    """A file's edges as it gives them."""

    names: np.ndarray  # objects, one for each node
    tails: np.ndarray
    heads: np.ndarray
    one_way: np.ndarray | bool | None  # for each edge or for all; None if the file does not say
    values: dict[str, pd.Series] = field(default_factory=dict)  # text is indexed by row

    def graph(self, label: str, directed: bool | None, probability: str | None) -> Graph:
        limits.check_limit(len(self.names), limits.MAX_NODES, "nodes", label)
        if directed and self.one_way is False:
            raise GinsdError(f"{label} is undirected, so its edges have no direction to follow")
        tails, heads, chances = self.tails, self.heads, self._chances(label, probability)
        one_way = np.broadcast_to(False if self.one_way is None else self.one_way, len(tails))
        if directed is None and chances is not None and not one_way.any():
            self._refuse_unequal_ways(label, chances)
        directed = bool(one_way.any()) if directed is None else directed
        if directed and one_way.any() and not one_way.all():
            tails, heads = np.append(tails, heads[~one_way]), np.append(heads, tails[~one_way])
            chances = None if chances is None else np.append(chances, chances[~one_way])
        return Graph.from_edges(
            tails,
            heads,
            len(self.names),
            directed=directed,
            names=self.names,
            probabilities=chances,
        )

    def _chances(self, label: str, probability: str | None) -> np.ndarray | None:
        titles = list(self.values)
        if probability is None:
            usual = (t for word in _PROBABILITY_HEADINGS for t in titles if heading(t) == word)
            title = next(usual, None)
        elif (place := find_title(titles, str(probability))) is None:
            raise unknown_name("column", str(probability), titles)
        else:
            title = titles[place]
        self._report_unread(label, title)
        if title is None:
            return None
        cells = as_text(self.values[title])
        chances = to_floats(cells)
        for bad in np.flatnonzero(~((chances >= 0) & (chances <= 1)))[:1]:
            row = f", row {cells.index[bad]}" if cells.index.name == "row" else ""
            raise GinsdError(
                f"{label}{row}: {cells.iloc[bad][:80]!r} is not a probability. The edge "
                f"{self._shown(self.tails[bad], self.heads[bad])} needs a {title!r} from 0 to 1."
            )
        return chances

    def _report_unread(self, label: str, read: str | None) -> None:
        """A table's columns are named; a graph's attributes, if they could be probabilities."""
        unread, advice = [], ""
        for title, cells in self.values.items():
            sample = as_text(cells.iloc[:: len(cells) // 1000 + 1])
            values = to_floats(sample[sample != ""])
            if read is None and ((values >= 0) & (values <= 1)).all() and (values % 1).any():
                advice += (
                    f" If {title!r} is the chance of passing the rumor on, add "
                    f"--probability {shlex.quote(title)}"
                )
            elif title == read or cells.index.name != "row" or (values == 1).all():
                continue
            unread.append(title)
        if unread:
            log.warning(f"{label}: the edges' {examples(unread, 20)} went unread.{advice}")

    def _refuse_unequal_ways(self, label: str, chances: np.ndarray) -> None:
        arcs = Graph.from_edges(
            self.tails, self.heads, len(self.names), directed=True, probabilities=chances
        )
        keys = arcs.tails * np.int64(arcs.n_nodes) + arcs.indices  # sorted
        backs = arcs.indices * np.int64(arcs.n_nodes) + arcs.tails
        _, forth, back = np.intersect1d(keys, backs, assume_unique=True, return_indices=True)
        assert arcs.probabilities is not None
        for arc in forth[arcs.probabilities[forth] != arcs.probabilities[back]][:1]:
            raise GinsdError(
                f"{label}: the edge {self._shown(arcs.tails[arc], arcs.indices[arc])} has another "
                f"probability each way (columns: {examples(list(self.values), 20)}). To keep both, "
                "add --directed. With --undirected, the larger holds both ways."
            )

    def _shown(self, tail: int, head: int) -> str:
        return f"{self.names[tail]!r} - {self.names[head]!r}"
