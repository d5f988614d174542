"""Compute a detector's costly features once, for all the methods and repeats that share them."""

from time import process_time
from typing import Any

import numpy as np

from ginsd.artifacts import write_artifact
from ginsd.detection.detector import Detector, import_class
from ginsd.studies.detection.cascades import Cascades


def prepare(
    graph: str,
    cascades: str,
    features: str,
    mask: dict[str, Any],
    preparer: str,
    parameters: dict[str, Any],
) -> None:
    found = import_class(preparer)  # a detector, or a class that has only `prepare`
    is_detector = issubclass(found, Detector)
    detector = found.from_parameters(parameters) if is_detector else found(**parameters)
    rows, seconds = [], []
    for example in Cascades.load(graph, cascades).examples("all", mask):
        started = process_time()
        rows.append(detector.prepare(example.observation))
        seconds.append(process_time() - started)
    settings = {"mask": mask, "preparer": preparer, "parameters": parameters}
    cost = {"seconds": float(np.median(seconds))}  # the first call also compiles
    write_artifact(features, "features", {"features": np.stack(rows)}, settings | cost)
