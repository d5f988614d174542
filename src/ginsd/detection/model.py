"""A detector that is ready to predict, with its tuned threshold, and the file that holds one."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np

from ginsd.artifacts import read_artifact, write_artifact
from ginsd.detection.detector import Detector, Learner, Prediction, create_detector
from ginsd.detection.parameters import declared_parameters
from ginsd.detection.threshold import best_threshold
from ginsd.errors import GinsdError
from ginsd.observation import Example, Observation


@dataclass(frozen=True)
class Model:
    method: str
    import_path: str
    parameters: Mapping[str, Any] | None  # None if they are not plain data
    detector: Detector
    threshold: float  # the `tuned` decision is `scores > threshold`
    trained_on: Mapping[str, Any] = field(default_factory=dict)

    def save(self, path: str | Path) -> None:
        if self.parameters is None:
            raise GinsdError(
                f"{self.method} cannot be saved, since a file holds its parameters only if they "
                "are plain data: numbers, text, and lists or dicts of those."
            )
        arrays = self.detector.save() if isinstance(self.detector, Learner) else {}
        details = {name: value for name, value in vars(self).items() if name != "detector"}
        write_artifact(path, "model", arrays, details)


def fit_model(
    method: str,
    import_path: str,
    parameters: Mapping[str, Any] | None,
    training: Sequence[Example],
    validation: Sequence[Example],
    rng: np.random.Generator,
    settings: Mapping[str, Any] | None = None,
    detector: Detector | None = None,
) -> Model:
    """Fit the detector if it learns, then choose its threshold on the validation examples.

    `settings` says how the examples were made; the model keeps it in `trained_on`.
    Unless a `detector` is given, one is made from `import_path` and `parameters`.
    """
    if detector is None:
        detector = create_detector(import_path, parameters or {})
    if isinstance(detector, Learner):
        detector.fit(training, validation, rng)
    observations = [example.observation for example in validation]
    threshold = best_threshold(
        [prediction.scores for prediction in checked_predictions(detector, observations)],
        [example.truth.sources for example in validation],
    )
    trained_on = {
        "nodes": observations[0].graph.n_nodes,
        "edges": observations[0].graph.n_edges,
        "fingerprint": observations[0].graph.fingerprint,
        "times": any(np.isfinite(seen.times).any() for seen in observations),
        **(settings or {}),
    }
    return Model(method, import_path, parameters, detector, threshold, trained_on)


def parameters_of(detector: Detector) -> dict[str, Any] | None:
    """The keywords that would make this detector again, if they are plain data."""
    positional, keywords = vars(detector)["_made_with"]
    names = list(signature(type(detector).__init__).parameters)[1:]
    declared = {name: getattr(detector, name) for name in declared_parameters(type(detector))}
    given = dict(zip(names, positional, strict=False)) | keywords | declared
    try:
        return json.loads(json.dumps(given))
    except TypeError:
        return None


def load_model(path: str | Path, import_path: str | None = None) -> Model:
    """Open a stored model. A file never chooses what code runs: if its detector is not one of
    ours, the caller must name that class in `import_path`."""
    stored = read_artifact(path, "model")
    wanted = stored.details["import_path"]
    if wanted != import_path and not wanted.startswith("ginsd.detection."):
        raise GinsdError(
            f"{path} needs the class {wanted}, which is not part of ginsd. If you trust it, "
            f"open the file in Python with load_model(path, import_path={wanted!r})."
        )
    detector = create_detector(wanted, stored.details["parameters"])
    if isinstance(detector, Learner):
        detector.load(stored.arrays)
    return Model(detector=detector, **stored.details)


def checked_predictions(
    detector: Detector, observations: Sequence[Observation]
) -> list[Prediction]:
    """Predictions with float32 scores, as stored, refusing any that would spoil the metrics."""
    checked = []
    for seen, prediction in zip(observations, detector.predict_many(observations), strict=True):
        scores = np.asarray(prediction.scores, np.float32)
        sources = np.asarray(prediction.sources)
        name, n = type(detector).__name__, seen.graph.n_nodes
        if scores.shape != (n,) or sources.shape != (n,) or sources.dtype != bool:
            raise GinsdError(f"{name} must give {n} scores and a boolean mask of {n} sources")
        if not np.isfinite(scores).all():
            raise GinsdError(f"{name} gave scores that are not finite")
        checked.append(Prediction(scores, sources, prediction.details))
    return checked
