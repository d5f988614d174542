"""Long work: the cores that it gets, and what a waiting user is shown."""

import logging
import os
from numbers import Integral

from numba.core import event
from tqdm import tqdm

from ginsd.errors import GinsdError

log = logging.getLogger(__name__)

_PATIENCE = 2.0  # seconds before a bar appears


def thread_count(threads: int | None) -> int:
    """None means every core that this process may use."""
    if threads is None:
        affinity = getattr(os, "sched_getaffinity", None)  # Linux alone has it
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if not (isinstance(threads, Integral) and threads >= 1):
        raise GinsdError(f"threads must be a whole number, 1 or more, not {threads}")
    return threads


def progress_bar(description: str, total: float, *, shown: bool = True) -> tqdm:
    """On a terminal only, once the work has taken a while. It vanishes when closed."""
    return tqdm(
        desc=description,
        total=total,
        delay=_PATIENCE,
        leave=False,
        disable=None if shown else True,
        bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed}",
    )


class _CompilingNotice(event.Listener):
    """Numba sends this event when it compiles, and not when it finds the result in its cache."""

    said = False

    def on_start(self, _: event.Event) -> None:
        if not self.said:
            self.said = True
            log.info("Compiling the inner loops. That takes up to a minute, and is done only once.")

    def on_end(self, _: event.Event) -> None:
        pass


event.register("numba:compile", _CompilingNotice())
