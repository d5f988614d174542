"""EPA: the oldest, most central node of each cell of the infected subgraph."""

from dataclasses import dataclass

import numpy as np

from ginsd.detection.baselines.counting import SourceCounter
from ginsd.detection.detector import Prediction
from ginsd.detection.method import Declaration
from ginsd.detection.parameters import parameter
from ginsd.observation import Observation


@dataclass
class Epa(SourceCounter):
    declaration = Declaration(
        citation="Ali et al., CIKM 2019", times="ignores", parents=False, random=False
    )

    rounds: int = parameter(10, "most rounds of K-means", low=1)
    contenders: int = parameter(32, "most nodes of a cell that are scored", low=1)

    def predict(self, observation: Observation) -> Prediction:
        from ginsd.detection.baselines.epa_cells import find_centres

        graph, heard = observation.graph.undirected, observation.heard
        scores, sources = np.zeros(graph.n_nodes), np.zeros(graph.n_nodes, bool)
        if not heard.any():
            return Prediction(scores, sources)
        infected = graph.subgraph(heard)
        degrees = np.maximum(graph.degrees[heard], 1)
        prominence = infected.degrees / degrees * (1 + np.log(degrees))
        k = self.n_sources(graph)
        centres, relative = find_centres(infected, k, prominence, self.rounds, self.contenders)
        sources[np.flatnonzero(heard)[centres]] = True
        scores[heard] = 1 + relative
        return Prediction(scores + sources, sources)
