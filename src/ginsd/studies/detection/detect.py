"""Fit one method in one cell of the grid, and store its model and its scores on the test part."""

import math
import sys
from time import process_time
from typing import Any

import numpy as np

from ginsd.artifacts import read_artifact, write_artifact
from ginsd.detection.detector import create_detector
from ginsd.detection.model import checked_predictions, fit_model
from ginsd.seeds import named_rng
from ginsd.studies.detection.cascades import Cascades


def detect(
    graph: str,
    cascades: str,
    features: list[str],
    model: str,
    scores: str,
    mask: dict[str, Any],
    method: str,
    import_path: str,
    parameters: dict[str, Any],
    repeat: int,
) -> None:
    stored = Cascades.load(graph, cascades)
    rows, feature_seconds = None, 0.0
    for path in features:
        prepared = read_artifact(path, "features")
        rows, feature_seconds = prepared.arrays["features"], prepared.details["seconds"]
    settings: dict[str, Any] = stored.origin | {"mask": mask, "repeat": repeat}
    rng = named_rng(settings["seed"], settings["dataset"], "fit", method, mask["delta"], repeat)
    training, validation = (
        stored.examples(part, mask, rows) for part in ("training", "validation")
    )
    detector = create_detector(import_path, parameters)  # its imports come before the clock starts

    started = process_time()
    fitted = fit_model(
        method, import_path, parameters, training, validation, rng, settings, detector
    )
    train_seconds = process_time() - started
    observations = [example.observation for example in stored.examples("test", mask, rows)]
    started = process_time()
    predictions = checked_predictions(fitted.detector, observations)
    costs = {
        "train_seconds": train_seconds,
        "predict_seconds": (process_time() - started) / len(observations) + feature_seconds,
        "peak_mb": _peak_megabytes(),
    }

    fitted.save(model)
    arrays = {
        "scores": np.stack([prediction.scores for prediction in predictions]),
        "own": np.stack([prediction.sources for prediction in predictions]),
    }
    facts = {"method": method, "parameters": parameters, "threshold": fitted.threshold}
    write_artifact(scores, "scores", arrays, stored.identity | settings | facts | {"costs": costs})


def _peak_megabytes() -> float:
    if sys.platform == "win32":
        return math.nan
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak / 1e3  # bytes there, else kilobytes
