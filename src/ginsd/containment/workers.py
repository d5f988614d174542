"""Worlds shared out among threads. No result depends on how they are shared."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from ginsd.containment.layout import WORK, Workspace
from ginsd.progress import thread_count

Result = TypeVar("Result")

# Some hundredths of a second: long beside the handing over, and short for a bar or for Ctrl-C.
_PIECE_WORK = 1e7
_GROWTH = 8


class Workers:
    def __init__(self, threads: int | None, new_workspace: Callable[[], Workspace]) -> None:
        self.threads = thread_count(threads)
        self.work = 0
        self.on_work: Callable[[int], object] = lambda work: None
        self._new_workspace = new_workspace
        self._idle: deque[Workspace] = deque()

    def count(self, work: int) -> None:
        self.work += work
        self.on_work(work)

    def over_worlds(
        self, kernel: Callable[[Workspace, np.ndarray], Result], worlds: np.ndarray
    ) -> Iterator[Result]:
        """The kernel's results for consecutive pieces of `worlds`, in order.

        Pieces differ with the number of threads, so callers must take them all, and join them
        exactly: by concatenating, or by sums that have no rounding.
        """
        running: deque[tuple[int, Future[tuple[Result, int]]]] = deque()
        size, most = 1, -(-len(worlds) // (2 * self.threads))
        done = done_work = 0
        with ThreadPoolExecutor(self.threads) as pool:
            while len(worlds) or running:
                while len(worlds) and len(running) <= self.threads:
                    piece, worlds = worlds[:size], worlds[size:]
                    running.append((len(piece), pool.submit(self._run, kernel, piece)))
                length, future = running.popleft()
                result, work = future.result()
                self.count(work)
                done, done_work = done + length, done_work + work
                size = max(1, min(most, _GROWTH * done, int(_PIECE_WORK * done / done_work)))
                yield result

    def _run(
        self, kernel: Callable[[Workspace, np.ndarray], Result], worlds: np.ndarray
    ) -> tuple[Result, int]:
        try:
            space = self._idle.pop()
        except IndexError:
            space = self._new_workspace()
        space.scratch.counts[WORK] = 0
        result = kernel(space, worlds), int(space.scratch.counts[WORK])
        self._idle.append(space)
        return result
