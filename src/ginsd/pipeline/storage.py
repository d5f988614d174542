"""Graphs and cascades as the pipeline stores them, and the examples that they give."""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ginsd.artifacts import read_artifact, write_artifact
from ginsd.diffusion.masks import observe
from ginsd.graph import Graph
from ginsd.observation import Cascade, Example
from ginsd.seeds import named_rng


def write_graph(path: str, graph: Graph, details: dict[str, Any]) -> None:
    arrays = {"indptr": graph.indptr, "indices": graph.indices}
    if graph.probabilities is not None:
        arrays["probabilities"] = graph.probabilities
    if graph.names is not None:
        arrays["names"] = np.frombuffer(json.dumps(graph.names.tolist()).encode(), np.uint8)
    write_artifact(path, "graph", arrays, {**details, "directed": graph.directed})


def load_graph(path: str) -> Graph:
    stored = read_artifact(path, "graph")
    arrays = stored.arrays
    if "names" in arrays:
        arrays["names"] = np.array(json.loads(arrays["names"].tobytes()), object)
    return Graph(directed=stored.details["directed"], **arrays)


@dataclass(frozen=True)
class Cascades:
    """The stored cascades of one dataset, on their graph."""

    graph: Graph
    arrays: dict[str, np.ndarray]
    settings: dict[str, Any]

    @classmethod
    def load(cls, graph: str, cascades: str) -> "Cascades":
        stored = read_artifact(cascades, "cascades")
        return cls(load_graph(graph), stored.arrays, stored.details)

    def part(self, name: str) -> range:
        """The numbers of the `training`, `validation` or `test` cascades, or of `all`."""
        return range(len(self.arrays["ends"])) if name == "all" else range(*self.settings[name])

    def examples(
        self, part: str, mask: dict[str, Any], features: np.ndarray | None = None
    ) -> list[Example]:
        examples = []
        for i in self.part(part):
            times, parents, end = (self.arrays[key][i] for key in ("times", "parents", "ends"))
            truth = Cascade(times, parents, float(end))
            # The stream depends on the cascade alone, so masks nest and comparisons are paired.
            rng = named_rng(self.settings["seed"], self.settings["dataset"], "mask", i)
            seen = observe(self.graph, truth, rng=rng, **mask)
            seen = seen if features is None else replace(seen, features=features[i])
            examples.append(Example(seen, truth))
        return examples
