"""Where belief propagation keeps its messages."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ginsd.detection.posterior.links import Links
from ginsd.detection.posterior.propagation.evidence import Evidence

MISSING_ARC = -1


class Network(NamedTuple):
    """For each node, the neighbours that it listens to.

    A node with a known time listens only to those who may have told it. To the others it is a
    constant, the first of the messages.
    """

    indptr: np.ndarray
    neighbours: np.ndarray
    incoming_at: np.ndarray  # for each arc, where the neighbour's message begins
    outgoing_at: np.ndarray  # for each node, where its own messages begin
    strengths: np.ndarray  # for each arc, inwards and outwards
    parent_arcs: np.ndarray  # the arc from the named parent, or MISSING_ARC
    messages: np.ndarray


def build_network(links: Links, evidence: Evidence) -> Network:
    return Network(*_lay_out(links, evidence))


@njit(cache=True)
def _lay_out(links: Links, evidence: Evidence) -> tuple:
    rows, others, opposite, inward, outward = links
    n, widths = len(rows) - 1, evidence.last - evidence.first + 1

    indptr, outgoing_at = np.zeros(n + 1, np.int64), np.ones(n + 1, np.int64)
    address = np.zeros(len(others), np.int64)
    for node in range(n):
        count = 0
        for link in range(rows[node], rows[node + 1]):
            if inward[link] > 0 or (widths[node] > 1 and outward[link] > 0):
                address[link] = outgoing_at[node] + count * widths[node]
                count += 1
        indptr[node + 1] = indptr[node] + count
        outgoing_at[node + 1] = outgoing_at[node] + count * widths[node]

    neighbours, incoming_at = np.empty(indptr[n], np.int32), np.empty(indptr[n], np.int64)
    strengths = np.empty((indptr[n], 2), np.float32)
    parent_arcs = np.full(n, MISSING_ARC, np.int64)
    messages = np.zeros((outgoing_at[n], 2), np.float32)
    messages[0, 0] = 1
    for node in range(n):
        arc = indptr[node]
        for link in range(rows[node], rows[node + 1]):
            if address[link]:
                neighbours[arc], incoming_at[arc] = others[link], address[opposite[link]]
                strengths[arc, 0], strengths[arc, 1] = inward[link], outward[link]
                if others[link] == evidence.parents[node]:
                    parent_arcs[node] = arc
                # At first no node needs a teller, and one of unknown state has hardly heard.
                for s in range(widths[node]):
                    unlikely = evidence.last[node] > evidence.end and s < widths[node] - 1
                    messages[address[link] + s, 0] = 0.01 if unlikely else 1
                arc += 1
    return indptr, neighbours, incoming_at, outgoing_at, strengths, parent_arcs, messages


@njit(cache=True)
def has_loops(links: Links, evidence: Evidence) -> bool:
    """Whether uncertainty can travel in a circle. If not, belief propagation is exact."""
    indptr, neighbours, _, inward, outward = links
    first, last = evidence.first, evidence.last
    root = np.arange(len(first))
    for node in range(len(first)):
        if first[node] == last[node]:
            continue
        for link in range(indptr[node], indptr[node + 1]):
            other = neighbours[link]
            if first[other] == last[other]:
                # A node of known time joins only those who may have told it.
                if outward[link] == 0 or first[other] > evidence.end:
                    continue
            elif other < node or inward[link] + outward[link] == 0:
                continue
            a, b = node, np.int64(other)
            while root[a] != a:
                root[a] = root[root[a]]
                a = root[a]
            while root[b] != b:
                root[b] = root[root[b]]
                b = root[b]
            if a == b:
                return True
            root[a] = b
    return False
