"""The problem: how the two campaigns spread, and where the rumor stands when it is noticed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from ginsd.errors import GinsdError, unknown_name
from ginsd.graph import Graph

Model = Literal["mcicm", "coicm"]

# Posterior probabilities come rounded: closer than this to 0 or 1 means known.
_ROUNDING = 1e-6


class Chances(NamedTuple):
    """An arc's chance is the product of the two."""

    by_draw: np.ndarray  # one for each draw, or one for all
    by_arc: np.ndarray  # empty if the arcs are alike


@dataclass(frozen=True, eq=False)
class Campaigns:
    """A rumor and the truth that limits it. A probability is one number, or one for each arc.

    In "mcicm" each campaign has its own coins; in "coicm" one coin per edge serves both.
    """

    model: Model = "mcicm"
    p: float | np.ndarray | None = None  # None takes each draw's, else the graph's own
    p_limiting: float | np.ndarray = 1.0

    def __post_init__(self) -> None:
        if self.model not in get_args(Model):
            raise unknown_name("model", self.model, get_args(Model))
        if self.p is not None:
            _check_probabilities("p", self.p)
        _check_probabilities("p_limiting", self.p_limiting)
        if self.model == "coicm" and not self.submodular:
            raise GinsdError(
                "in coicm both campaigns spread with p, so p_limiting cannot be set. "
                "Leave it out, or use mcicm."
            )

    @property
    def submodular(self) -> bool:
        """Whether greedy has a guarantee: in COICM, and in MCICM with high effectiveness."""
        return bool(np.all(np.equal(self.p_limiting, 1)))

    @property
    def blocking(self) -> bool:
        """Whether the seeds pass the truth to nobody, and only stand in the rumor's way."""
        return not np.any(self.p_limiting)

    def rumor_chances(self, graph: Graph, start: Start) -> Chances:
        if self.p is None and start.p is not None:
            return Chances(start.p, np.zeros(0, np.float32))
        p = graph.probabilities if self.p is None else self.p
        if p is None:
            raise GinsdError("the graph has no edge probabilities, so p is needed")
        return _chances("p", p, graph)

    def limiting_chances(self, graph: Graph) -> Chances:
        """The truth's, in MCICM."""
        return _chances("p_limiting", self.p_limiting, graph)


@dataclass(frozen=True, eq=False)
class Start:
    """Each node's chances at step 0, and the steps that pass before the seeds become active.

    A node that heard earlier has had its one try at each neighbour; one that newly heard has not.
    With draws, each world starts from one of them whole, and the chances are only their means.
    """

    earlier: np.ndarray
    newly: np.ndarray
    delay: int = 0
    spent: np.ndarray | None = None  # these two are as in `from_draws`
    p: np.ndarray | None = None

    @classmethod
    def from_sources(cls, graph: Graph, sources: ArrayLike, delay: int = 0) -> Start:
        """The rumor starts at these node numbers, and is noticed after step `delay`."""
        nodes = node_numbers("sources", sources, graph)
        if not len(nodes):
            raise GinsdError("the rumor needs at least one source")
        if not (delay >= 0 and delay % 1 == 0):
            raise GinsdError(f"the delay must be a whole number of steps, 0 or more, not {delay}")
        newly = np.zeros(graph.n_nodes)
        newly[nodes] = 1
        # No rumor lasts more steps than there are nodes.
        return cls(np.zeros(graph.n_nodes), newly, min(int(delay), graph.n_nodes))

    @classmethod
    def from_state(cls, heard: ArrayLike, newly: ArrayLike) -> Start:
        """Two masks: who has heard, and who did so in the latest step and is still telling."""
        front = np.asarray(newly, bool)
        return cls((np.asarray(heard, bool) & ~front).astype(float), front.astype(float))

    @classmethod
    def from_probabilities(cls, probabilities: ArrayLike) -> Start:
        """A row for each node: [not heard, heard earlier, newly heard]. Each world draws anew."""
        table = np.asarray(probabilities, float)
        if table.ndim != 2 or table.shape[1] != 3:
            raise GinsdError(f"state probabilities need the shape (nodes, 3), not {table.shape}")
        table = np.where(np.abs(table) < _ROUNDING, 0, table)
        totals = table.sum(axis=1, keepdims=True)
        if not ((table >= 0).all() and np.allclose(totals, 1, atol=1e-3)):
            raise GinsdError("each node's state probabilities must be 0 or more, and sum to 1")
        table /= totals
        return cls(table[:, 1], table[:, 2])

    @classmethod
    def from_draws(cls, spent: ArrayLike, p: ArrayLike | None = None) -> Start:
        """Joint draws of the state: a row of `spent` for each, and perhaps its own `p`.

        `spent` is NaN where a node has not heard. Elsewhere it is F, the share of the node's
        tellings that would have arrived by now: 0 if it has only just heard, 1 if it has finished.
        """
        shares = np.asarray(spent, np.float32)
        if shares.ndim != 2 or not len(shares):
            raise GinsdError(f"draws need the shape (draws, nodes), not {shares.shape}")
        if (shares < 0).any() or (shares > 1).any():
            raise GinsdError("each share spent must be from 0 to 1, or NaN")
        if p is not None:
            p = np.array(p, np.float32)
            _check_probabilities("p", p)
            if p.shape != (len(shares),):
                raise GinsdError(f"p must hold one number for each of the {len(shares)} draws")
        heard = ~np.isnan(shares)
        earlier = shares.sum(axis=0, where=heard, dtype=float) / len(shares)
        return cls(earlier, heard.mean(axis=0) - earlier, 0, shares, p)

    @property
    def n_draws(self) -> int:
        return 1 if self.spent is None else len(self.spent)

    def halves(self) -> tuple[Start, Start]:
        """Alternate draws: seeds chosen on some would flatter themselves if measured on those."""
        if self.spent is None or self.n_draws == 1:
            return self, self
        even, odd = (
            Start.from_draws(self.spent[i::2], None if self.p is None else self.p[i::2])
            for i in range(2)
        )
        return even, odd

    @property
    def taken(self) -> np.ndarray:
        """The nodes known to hold the rumor, on which a seed would be wasted."""
        return self.earlier + self.newly > 1 - _ROUNDING / 2


def node_numbers(name: str, values: ArrayLike, graph: Graph) -> np.ndarray:
    nodes = np.atleast_1d(values)
    if nodes.size and not (
        nodes.dtype.kind in "iu" and nodes.min() >= 0 and nodes.max() < graph.n_nodes
    ):
        raise GinsdError(f"{name} must be node numbers from 0 to {graph.n_nodes - 1}")
    return nodes.astype(np.int64)


def _check_probabilities(name: str, values: float | np.ndarray) -> None:
    given = np.atleast_1d(np.asarray(values, float))
    wrong = given[~((given >= 0) & (given <= 1))]
    if len(wrong):
        raise GinsdError(f"{name} must be a probability from 0 to 1, not {wrong[0]:g}")


def _chances(name: str, values: float | np.ndarray, graph: Graph) -> Chances:
    _check_probabilities(name, values)
    if np.shape(values) == ():
        return Chances(np.full(1, values, np.float32), np.zeros(0, np.float32))
    if np.shape(values) != (graph.n_arcs,):
        raise GinsdError(
            f"{name} must be one number, or one for each of the graph's {graph.n_arcs} arcs"
        )
    return Chances(np.ones(1, np.float32), np.array(values, np.float32))
