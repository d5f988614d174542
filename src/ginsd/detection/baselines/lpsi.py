"""LPSI: label propagation, whose local peaks are the sources."""

from dataclasses import dataclass

import numpy as np

from ginsd.detection.detector import Detector, Prediction
from ginsd.detection.method import Declaration
from ginsd.detection.parameters import parameter
from ginsd.graph import Graph
from ginsd.observation import Observation

TOLERANCE = 1e-5


def propagate_labels(graph: Graph, labels: np.ndarray, alpha: float) -> np.ndarray:
    """The fixed point of g = αSg + (1 - α) labels, for each column of `labels`."""
    scale = (np.maximum(graph.degrees, 1) ** -0.5).astype(np.float32)
    spread = np.empty(labels.shape, np.float32)
    for column in range(labels.shape[1]):
        current = own = (1 - alpha) * labels[:, column].astype(np.float32)
        # The error shrinks by α each round.
        for _ in range(int(np.log(TOLERANCE) / np.log(alpha)) if alpha else 0):
            current = alpha * scale * (graph.adjacency @ (scale * current)) + own
        spread[:, column] = current
    return spread


@dataclass
class Lpsi(Detector):
    declaration = Declaration(
        citation="Wang et al., AAAI 2017", times="ignores", parents=False, random=False
    )

    alpha: float = parameter(0.5, "the share of a label that comes from neighbours", high=0.99)

    def predict(self, observation: Observation) -> Prediction:
        graph = observation.graph.undirected
        labels = propagate_labels(graph, observation.states[:, None], self.alpha)[:, 0]
        peaks = observation.heard & (labels > graph.highest_around(labels))
        # Peaks rank first, then the other infected nodes, then the rest; each in label order.
        return Prediction(
            labels / (1 + np.abs(labels)) + 2.0 * observation.heard + 2 * peaks, peaks
        )
