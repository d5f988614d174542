"""Fit one method in one cell of the grid, and store its model and its scores on the test part."""

import math
import sys
from functools import cache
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
    training_graph: str,
    training_cascades: str,
    training_features: list[str],
    model: str,
    scores: str,
    mask: dict[str, Any],
    training_mask: dict[str, Any],
    method: str,
    import_path: str,
    parameters: dict[str, Any],
    repeat: int,
) -> None:
    # Unless the scenario has `train`, each training file is the test's own.
    load, load_features = cache(Cascades.load), cache(_load_features)
    taught, tested = load(training_graph, training_cascades), load(graph, cascades)
    settings: dict[str, Any] = taught.origin | {"mask": training_mask, "repeat": repeat}
    names = settings["dataset"], "fit", method, training_mask["delta"], repeat
    rng = named_rng(settings["seed"], *names)
    rows, _ = load_features(*training_features)
    training, validation = (
        taught.examples(part, training_mask, rows) for part in ("training", "validation")
    )
    detector = create_detector(import_path, parameters)  # its imports come before the clock starts

    started = process_time()
    fitted = fit_model(
        method, import_path, parameters, training, validation, rng, settings, detector
    )
    train_seconds = process_time() - started
    rows, feature_seconds = load_features(*features)
    observations = [example.observation for example in tested.examples("test", mask, rows)]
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
    facts |= {"mask": mask, "repeat": repeat, "costs": costs}
    facts["training"] = {key: settings[key] for key in ("dataset", "simulation", "mask")}
    write_artifact(scores, "scores", arrays, tested.identity | facts)


def _load_features(path: str | None = None) -> tuple[np.ndarray | None, float]:
    """With the seconds that one snapshot's took."""
    if path is None:
        return None, 0.0
    stored = read_artifact(path, "features")
    return stored.arrays["features"], stored.details["seconds"]


def _peak_megabytes() -> float:
    if sys.platform == "win32":
        return math.nan
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak / 1e3  # bytes there, else kilobytes
