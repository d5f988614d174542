"""What all neural detectors share: graphs to run on, and one training loop."""

import os
from typing import Any

# Unless this is set first, importing DGL prints to stdout and writes to the home folder.
os.environ.setdefault("DGLBACKEND", "pytorch")


def __getattr__(name: str) -> Any:
    """`dgl`, imported on first use, so that a network can be described without it."""
    if name != "dgl":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from ginsd.detection.networks.backend import import_dgl

    return import_dgl()
