"""The problem as the kernels read it, and the memory that each thread works in."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ginsd.containment.campaigns import Chances, Start
from ginsd.graph import Graph

NEVER = np.int32(2**31 - 1)
STAMP, FIRST, END = range(3)  # the columns of `Live.spans`
WORLD, WORK, DIRTY = range(3)  # the entries of `Scratch.counts`


class Arcs(NamedTuple):
    """A campaign's arcs. Each is live with chance `p[draw]`, times its own in `chances` if any."""

    indptr: np.ndarray
    heads: np.ndarray  # unsigned, which spares the kernels a test for negative indices
    p: np.ndarray
    chances: np.ndarray
    salt: np.uint64  # campaigns with the same salt share their coins
    turned: bool  # each node lists the arcs that enter it
    certain: bool  # every arc is live in every world

    @classmethod
    def of(cls, graph: Graph, chances: Chances, salt: int) -> Arcs:
        p, by_arc = chances
        certain = bool((p == 1).all() and (by_arc == 1).all())
        indptr, heads = graph.indptr.astype(np.int64), graph.indices.astype(np.uint32)
        return cls(indptr, heads, p, by_arc, np.uint64(salt), False, certain)

    def backwards(self, graph: Graph) -> Arcs:
        if not (graph.directed or len(self.chances)):
            return self._replace(turned=True)
        by_head = np.argsort(graph.indices, kind="stable")
        return self._replace(
            indptr=np.searchsorted(graph.indices[by_head], np.arange(graph.n_nodes + 1)),
            heads=graph.tails[by_head].astype(np.uint32),
            chances=self.chances[by_head] if len(self.chances) else self.chances,
            turned=True,
        )


class Live(NamedTuple):
    """The arcs found to be live so far in this world. A node's are `heads[first:end]`."""

    arcs: Arcs
    heads: np.ndarray
    spans: np.ndarray  # for each node: the world in which its coins were tossed, first and end
    filled: np.ndarray  # the same for `heads` as a whole

    @classmethod
    def of(cls, arcs: Arcs) -> Live:
        spans = np.zeros((len(arcs.indptr) - 1, 3), np.uint32)
        if arcs.certain:
            spans[:, FIRST], spans[:, END] = arcs.indptr[:-1], arcs.indptr[1:]
        heads = arcs.heads if arcs.certain else np.empty_like(arcs.heads)
        return cls(arcs, heads, spans, np.zeros(3, np.uint32))


class Origin(NamedTuple):
    """Who may have heard at step 0. Draw d's entries are `indptr[d]:indptr[d + 1]`."""

    indptr: np.ndarray
    nodes: np.ndarray
    earlier: np.ndarray  # the chance that the node has heard, and tells nobody more
    heard: np.ndarray  # the chance that it has heard
    spent: np.ndarray
    delay: int

    @classmethod
    def of(cls, start: Start) -> Origin:
        spent: np.ndarray
        if start.spent is None:
            chance = np.where(start.taken, 1.0, start.earlier + start.newly)
            nodes = np.flatnonzero(chance)
            indptr = np.array([0, len(nodes)])
            earlier, heard = (chance - start.newly)[nodes], chance[nodes]
            spent = np.zeros(len(nodes))
        else:
            draws, nodes = np.nonzero(~np.isnan(start.spent))
            indptr = np.searchsorted(draws, np.arange(start.n_draws + 1))
            spent = start.spent[draws, nodes]
            earlier, heard = spent == 1, np.ones(len(nodes))
        earlier, heard, spent = (np.asarray(x, np.float32) for x in (earlier, heard, spent))
        return cls(indptr, nodes.astype(np.uint32), earlier, heard, spent, start.delay)


class Scratch(NamedTuple):
    """Arrays over the nodes that are left clean after each world, so a small rumor is cheap."""

    arrival: np.ndarray  # the step at which the unopposed rumor arrives, or NEVER
    order: np.ndarray  # the nodes that it reaches, earliest first
    teller: np.ndarray
    spent: np.ndarray  # of each node that is telling at step 0, in that order
    held: np.ndarray  # the lanes in which the node is taken
    lost: np.ndarray  # the lanes in which the rumor took it
    offered: np.ndarray  # the lanes that are about to reach it
    touched: np.ndarray  # the nodes with a new offer
    dirty: np.ndarray  # the nodes held in some lane
    fronts: np.ndarray  # for each campaign, the nodes that tell next
    front_lanes: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, n: int) -> Scratch:
        # Lists have a spare place, because the kernels write first and then decide whether to keep.
        order, teller, touched, dirty = np.zeros((4, n + 1), np.uint32)
        held, lost, offered = np.zeros((3, n), np.uint64)
        return cls(
            np.full(n, NEVER, np.int32),
            order,
            teller,
            np.zeros(n, np.float32),
            held,
            lost,
            offered,
            touched,
            dirty,
            fronts=np.zeros((2, n + 1), np.uint32),
            front_lanes=np.zeros((2, n + 1), np.uint64),
            counts=np.zeros(3, np.int64),
        )


class Workspace(NamedTuple):
    """All that one thread writes to."""

    rumor: Live
    truth: Live
    backwards: Live  # the truth's arcs, turned round
    scratch: Scratch

    @classmethod
    def of(cls, rumor: Arcs, truth: Arcs, backwards: Arcs) -> Workspace:
        live = Live.of(rumor)
        limiting = live if truth is rumor else Live.of(truth)
        return cls(live, limiting, Live.of(backwards), Scratch.of(len(live.spans)))
