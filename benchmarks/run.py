"""Time each task beside its peer, on one thread, and write results/benchmarks.csv."""

import argparse
import os
import sys
from dataclasses import asdict
from importlib import import_module

from ginsd.pipeline.jobs import ALLOCATOR

MODULES = ["train_step", "simulate", "positions", "posterior", "cell", "commands", "containment"]
COLUMNS = ["task", "graph", "peer", "seconds", "peer_seconds", "ratio"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", help=f"of {', '.join(MODULES)}; by default all")
    parser.add_argument("--data-dir", default="data")
    parser.add_argument("--output", default="results/benchmarks.csv")
    arguments = parser.parse_args()
    # Ours and the peers' run as the pipeline's jobs do. glibc reads this as a process starts.
    if not ALLOCATOR.keys() <= os.environ.keys():
        os.execve(sys.executable, sys.orig_argv, ALLOCATOR | dict(os.environ))
    for library in ("OMP", "MKL", "OPENBLAS", "NUMBA"):  # each reads this when it is imported
        os.environ[f"{library}_NUM_THREADS"] = "1"

    import pandas as pd

    from benchmarks.harness import Graphs
    from ginsd.artifacts import write_text
    from ginsd.errors import GinsdError

    graphs, rows = Graphs(arguments.data_dir), []
    try:
        for module in arguments.modules or MODULES:
            for row in import_module(f"benchmarks.{module}").rows(graphs):
                print(row, file=sys.stderr)
                rows.append(asdict(row))
    except GinsdError as error:
        sys.exit(f"error: {error}")
    table = pd.DataFrame(rows)
    table["ratio"] = table["peer_seconds"].astype(float) / table["seconds"]
    table = table[[*COLUMNS, "megabytes", "peer_megabytes"]]
    write_text(arguments.output, table.to_csv(index=False, float_format="%.4g"))


if __name__ == "__main__":
    main()
