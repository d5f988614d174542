"""Compute a detector's costly features once, for all the methods and repeats that share them."""

from time import process_time
from typing import Any

import numpy as np

from ginsd.artifacts import write_artifact
from ginsd.detection.detector import import_class
from ginsd.pipeline.storage import Cascades


def prepare(
    graph: str,
    cascades: str,
    features: str,
    mask: dict[str, Any],
    preparer: str,
    parameters: dict[str, Any],
) -> None:
    detector = import_class(preparer)(**parameters)
    rows, seconds = [], []
    for example in Cascades.load(graph, cascades).examples("all", mask):
        started = process_time()
        rows.append(detector.prepare(example.observation))
        seconds.append(process_time() - started)
    settings = {"mask": mask, "preparer": preparer, "parameters": parameters}
    cost = {"seconds": float(np.median(seconds))}  # the first call also compiles
    write_artifact(features, "features", {"features": np.stack(rows)}, settings | cost)
