"""One-line rules that any method should be held against."""

import numpy as np

from ginsd.detection.detector import Detector, Prediction
from ginsd.detection.method import Declaration
from ginsd.observation import Observation

_STATES_ALONE = Declaration(times="ignores", parents=False, random=False)


def _naming(nodes: np.ndarray) -> Prediction:
    return Prediction(nodes.astype(np.float32), nodes)


class Earliest(Detector):
    """Names the visible nodes with the smallest time, and ranks all that have a time by it."""

    declaration = Declaration(times="needs", parents=False, random=False)

    def predict(self, observation: Observation) -> Prediction:
        timed, scores = np.isfinite(observation.times), np.zeros(observation.graph.n_nodes)
        scores[timed] = 1 / (1 + np.unique(observation.times[timed], return_inverse=True)[1])
        return Prediction(scores, scores == 1)


class AllInfected(Detector):
    """Every node seen to have heard."""

    declaration = _STATES_ALONE

    def predict(self, observation: Observation) -> Prediction:
        return _naming(observation.heard)


class NoSources(Detector):
    """Nobody, which is right about every node but the sources."""

    declaration = _STATES_ALONE

    def predict(self, observation: Observation) -> Prediction:
        return _naming(np.zeros(observation.graph.n_nodes, bool))
