"""A rumor against the truth on one graph, in as many sampled worlds as are asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ginsd.containment import kernels
from ginsd.containment.campaigns import Campaigns, Start, node_numbers
from ginsd.containment.coverage import Samples
from ginsd.containment.dominators import LiveGraphs
from ginsd.containment.kernels import LANES
from ginsd.containment.layout import Arcs, Origin, Workspace
from ginsd.containment.workers import Workers
from ginsd.errors import GinsdError
from ginsd.graph import Graph

TRUTH_SALT = 0xA0761D6478BD642F  # gives the truth coins of its own, in MCICM


class Outcomes(NamedTuple):
    saved: np.ndarray  # a row for each world, a column for each seed set
    at_risk: np.ndarray  # in each world, how many the unopposed rumor reaches after the delay
    reach: np.ndarray  # and how many in all


class Forecast(NamedTuple):
    """The unopposed rumor. The first three are means for each node."""

    hears_next: np.ndarray  # in the first step after the delay
    hears_later: np.ndarray  # in any step after it
    infects: np.ndarray  # how many hear through the node, if it hears after the delay; else 0
    durations: np.ndarray  # in each world, the last step at which somebody hears


def draw_worlds(rng: np.random.Generator, count: int) -> np.ndarray:
    """Keys that each fix every coin. The same keys give paired comparisons."""
    return rng.integers(2**63, size=count, dtype=np.uint64)


class Contest:
    """`exclude` holds nodes that cannot be seeds. No result depends on the number of `threads`."""

    def __init__(
        self,
        graph: Graph,
        campaigns: Campaigns,
        start: Start,
        *,
        exclude: ArrayLike = (),
        threads: int | None = None,
    ) -> None:
        if start.newly.shape != (graph.n_nodes,):
            raise GinsdError(
                f"the state covers {len(start.newly)} nodes, and the graph has {graph.n_nodes}"
            )
        self.graph, self.campaigns, self.start = graph, campaigns, start
        self.excluded = node_numbers("excluded nodes", exclude, graph)
        self.eligible = ~start.taken  # the nodes that may be chosen as seeds
        self.eligible[self.excluded] = False
        # An undirected edge has a coin each way, which changes no expectation, as only one try
        # can matter.
        self._rumor = truth = Arcs.of(graph, campaigns.rumor_chances(graph, start), salt=0)
        if campaigns.model == "mcicm":
            truth = Arcs.of(graph, campaigns.limiting_chances(graph), TRUTH_SALT)
        self._origin = Origin.of(start)
        new_workspace = partial(Workspace.of, self._rumor, truth, truth.backwards(graph))
        self.workers = Workers(threads, new_workspace)

    def starting_from(self, start: Start) -> Contest:
        threads = self.workers.threads
        return Contest(self.graph, self.campaigns, start, exclude=self.excluded, threads=threads)

    @property
    def work(self) -> int:
        """About how many arcs have been looked at so far: a clock that repeats exactly."""
        return self.workers.work

    def race(self, seed_sets: Sequence[Sequence[int]], worlds: np.ndarray) -> Outcomes:
        """How many each seed set saves in each world, by running both campaigns step by step."""
        saved = np.zeros((len(worlds), len(seed_sets)), np.int64)
        used = [i for i, seeds in enumerate(seed_sets) if len(seeds)]
        for first in range(0, max(len(used), 1), LANES):
            columns = used[first : first + LANES]
            seeds, lanes = self._in_lanes([seed_sets[i] for i in columns])
            pieces = self._run(kernels.races, worlds, seeds, lanes, len(columns))
            rows = np.concatenate([np.zeros((0, 2 + len(columns)), np.int64), *pieces])
            saved[:, columns] = rows[:, 2:]
        return Outcomes(saved, rows[:, 0].copy(), rows[:, 1].copy())

    def reverse_samples(
        self, seeds: Sequence[int], worlds: np.ndarray, words: int = 1
    ) -> Iterator[Samples]:
        """Who would save the nodes that `seeds` do not, in batches of bounded size.

        Each world has up to 64 × `words` targets, and `words` is a power of 2. Exact where the
        campaigns are submodular. Elsewhere it misses those who are saved only because the truth
        blocks the rumor's way.
        """
        pieces = self._run(kernels.reverse_samples, worlds, *self._in_lanes([seeds]), words)
        return (Samples(*fields) for fields in pieces)

    def live_graphs(self, worlds: np.ndarray) -> Iterator[LiveGraphs]:
        """The ways by which the unopposed rumor goes on, in batches."""
        return (LiveGraphs(*fields) for fields in self._run(kernels.live_graphs, worlds))

    def forecast(self, worlds: np.ndarray) -> Forecast:
        totals, durations = np.zeros((3, self.graph.n_nodes)), []
        for sums, steps in self._run(kernels.tally, worlds):
            totals += sums
            durations.append(steps)
        hears_next, hears_later, infects = totals / len(worlds)
        return Forecast(hears_next, hears_later, infects, np.concatenate(durations))

    @cached_property
    def exposed(self) -> np.ndarray:
        """A mask that holds every node that the rumor could reach after the delay."""
        graph, rumor = self.graph, self._rumor
        possible = ~self.start.taken[graph.indices] & rumor.p.any()
        if len(rumor.chances):
            possible &= rumor.chances > 0
        # Nodes that may be telling are exposed only if another can reach them, so the walk starts
        # one step on.
        first = np.zeros(graph.n_nodes, bool)
        first[graph.indices[possible & (self.start.newly > 0)[graph.tails]]] = True
        # Only the rumor walks, and a truth that always passes is the cheapest to set up.
        walk = Contest(graph, Campaigns(p=possible), Start.from_state(first, first), threads=1)
        return first | (walk.forecast(np.zeros(1, np.uint64)).hears_later > 0)

    def _run(self, kernel: Callable[..., Any], worlds: np.ndarray, *rest: Any) -> Iterator[Any]:
        return self.workers.over_worlds(
            lambda space, keys: kernel(space, self._origin, keys, *rest), worlds
        )

    def _in_lanes(self, seed_sets: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
        """The distinct seeds, and for each a word with a bit for every set that holds it."""
        lanes: dict[int, int] = {}
        for lane, seeds in enumerate(seed_sets):
            for seed in seeds:
                if not 0 <= seed < self.graph.n_nodes:
                    raise GinsdError(f"seed {seed} is not a node number of this graph")
                lanes[seed] = lanes.get(seed, 0) | 1 << lane
        return np.fromiter(lanes, np.uint32), np.fromiter(lanes.values(), np.uint64)
