"""Stored cascades, and the examples that they give."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ginsd.artifacts import read_artifact
from ginsd.diffusion.masks import observe
from ginsd.graph import Graph
from ginsd.observation import Cascade, Example
from ginsd.pipeline.storage import load_graph
from ginsd.seeds import named_rng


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

    @property
    def origin(self) -> dict[str, Any]:
        return {key: self.settings[key] for key in ("dataset", "seed", "simulation")}

    @cached_property
    def identity(self) -> dict[str, Any]:
        """What a file of scores records of the cascades that it was tested on."""
        tested = self.arrays["times"][self.part("test").start :]
        return self.origin | {"cascades": hashlib.sha256(tested.tobytes()).hexdigest()[:16]}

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
