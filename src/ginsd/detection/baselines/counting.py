"""For methods that must be told how many sources to name."""

from collections.abc import Mapping, Sequence

import numpy as np

from ginsd.detection.detector import Learner
from ginsd.graph import Graph
from ginsd.observation import Example


class SourceCounter(Learner):
    """All that it learns is the share of nodes that are sources."""

    source_share = 0.0

    def fit(
        self, training: Sequence[Example], validation: Sequence[Example], rng: np.random.Generator
    ) -> None:
        self.source_share = float(np.mean([example.truth.sources.mean() for example in training]))

    def save(self) -> dict[str, np.ndarray]:
        return {"source_share": np.array(self.source_share)}

    def load(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.source_share = float(arrays["source_share"])

    def n_sources(self, graph: Graph) -> int:
        return max(1, round(self.source_share * graph.n_nodes))
