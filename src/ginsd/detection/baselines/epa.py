"""EPA: the oldest, most central node of each cell of the infected subgraph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ginsd.detection.detector import Learner, Prediction
from ginsd.detection.method import Declaration
from ginsd.detection.parameters import parameter
from ginsd.observation import Example, Observation


@dataclass
class Epa(Learner):
    declaration = Declaration(
        citation="Ali et al., CIKM 2019", times="ignores", parents=False, random=False
    )

    rounds: int = parameter(10, "most rounds of K-means", low=1)
    contenders: int = parameter(32, "most nodes of a cell that are scored", low=1)

    source_share: float = field(default=0.0, init=False)

    def fit(
        self, training: Sequence[Example], validation: Sequence[Example], rng: np.random.Generator
    ) -> None:
        self.source_share = float(np.mean([example.truth.sources.mean() for example in training]))

    def save(self) -> dict[str, np.ndarray]:
        return {"source_share": np.array(self.source_share)}

    def load(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.source_share = float(arrays["source_share"])

    def predict(self, observation: Observation) -> Prediction:
        from ginsd.detection.baselines.epa_cells import find_centres

        graph, heard = observation.graph.undirected, observation.heard
        scores, sources = np.zeros(graph.n_nodes), np.zeros(graph.n_nodes, bool)
        if not heard.any():
            return Prediction(scores, sources)
        infected = graph.subgraph(heard)
        degrees = np.maximum(graph.degrees[heard], 1)
        prominence = infected.degrees / degrees * (1 + np.log(degrees))
        k = round(self.source_share * graph.n_nodes)
        centres, relative = find_centres(infected, k, prominence, self.rounds, self.contenders)
        sources[np.flatnonzero(heard)[centres]] = True
        scores[heard] = 1 + relative
        return Prediction(scores + sources, sources)
