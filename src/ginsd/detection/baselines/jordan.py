"""The Jordan centre: the node whose greatest distance to those who heard is least."""

from dataclasses import dataclass

import numpy as np

from ginsd.detection.detector import Detector, Prediction
from ginsd.detection.method import Declaration
from ginsd.detection.parameters import parameter
from ginsd.observation import Observation


@dataclass
class Jordan(Detector):
    """Paths run through all nodes that may have heard. Each component has its own centre."""

    declaration = Declaration(times="ignores", parents=False, random=False)

    probes: int = parameter(400, "most infected nodes from which distances are measured", low=1)

    def predict(self, observation: Observation) -> Prediction:
        from ginsd.detection.hops import eccentricities

        kept = observation.candidates
        graph = observation.graph.undirected.subgraph(kept)
        heard = observation.heard[kept]
        excess, n_heard = eccentricities(graph.indptr, graph.indices, heard, self.probes)
        scores, sources = np.zeros(len(kept)), np.zeros(len(kept), bool)
        # A component counts by how many in it have heard.
        scores[kept] = n_heard / n_heard.max(initial=1) / (1 + excess)
        sources[kept] = (n_heard > 0) & (excess == 0)
        return Prediction(scores, sources)
