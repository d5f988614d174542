"""What every benchmark module shares. A module offers `rows(graphs)`, which yields `Row`s."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.pipeline.datasets import DATASETS
from ginsd.pipeline.graphs import store_built_in
from ginsd.pipeline.storage import load_graph

MEDIUM = ("facebook", "lastfm", "github")


@dataclass(frozen=True)
class Row:
    task: str
    graph: str
    seconds: float
    peer: str = ""  # none, for a task that no other package does
    peer_seconds: float | None = None
    megabytes: float | None = None
    peer_megabytes: float | None = None


class Graphs:
    """The built-in datasets by name: `graphs["lastfm"]`."""

    def __init__(self, data_dir: str) -> None:
        self.data_dir = str(Path(data_dir).resolve())

    def __getitem__(self, name: str) -> Graph:
        return load_graph(self.stored(name))

    def stored(self, name: str) -> str:
        path = Path(self._scratch.name, f"{name}.safetensors")
        if not path.exists():
            store_built_in(str(path), name, **asdict(DATASETS[name]), data_dir=self.data_dir)
        return str(path)

    @cached_property
    def _scratch(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory()


def best_seconds(task: Callable[[], object], repeats: int = 5) -> float:
    """The least CPU time of several runs, after one that warms up and compiles."""
    task()
    return min(seconds_of(task) for _ in range(repeats))


def seconds_of(task: Callable[[], object]) -> float:
    started = process_time()
    task()
    return process_time() - started


def run_command(module: str, *arguments: str | Path) -> tuple[float, float]:
    """Run `python -m module`. Returns CPU seconds, children included, and peak megabytes."""
    # A process starts at its parent's peak memory, so a small one in between does the measuring.
    measure = (
        "import resource, subprocess, sys\n"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)\n"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN)\n"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise GinsdError(f"{module} failed:\n{done.stderr}")
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)
