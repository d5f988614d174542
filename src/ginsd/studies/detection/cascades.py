"""Stored cascades, and the examples that they give."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ginsd.artifacts import read_artifact, write_artifact
from ginsd.diffusion.masks import observe, without_some_edges
from ginsd.diffusion.splits import split_cascades
from ginsd.graph import Graph
from ginsd.observation import Cascade, Example
from ginsd.pipeline.storage import load_graph
from ginsd.seeds import named_rng


def write_cascades(
    path: str, cascades: Sequence[Cascade], sample: dict[str, Any], **origin: Any
) -> None:
    split = split_cascades(len(cascades), sample["test_share"], sample["validation_share"])
    arrays = {
        "times": np.stack([cascade.times for cascade in cascades]),
        "parents": np.stack([cascade.parents for cascade in cascades]),
        "ends": np.array([cascade.end for cascade in cascades]),
    }
    if any(cascade.recovered is not None for cascade in cascades):
        nobody = np.zeros_like(cascades[0].sources)
        arrays["recovered"] = np.stack(
            [nobody if cascade.recovered is None else cascade.recovered for cascade in cascades]
        )
    parts = {name: [part.start, part.stop] for name, part in split._asdict().items()}
    facts = {
        "infected_share": float(np.isfinite(arrays["times"]).mean()),
        "mean_steps": float(arrays["ends"].mean()),
    }
    write_artifact(path, "cascades", arrays, origin | parts | facts)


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
        """`mask` holds the arguments of `observe`, and the share of `missing_edges`."""
        names = self.settings["seed"], self.settings["dataset"]
        graph, shown = self.graph, dict(mask)
        if missing := shown.pop("missing_edges", 0):
            graph = without_some_edges(graph, missing, named_rng(*names, "edges"))
        examples = []
        for i in self.part(part):
            rows = {name: array[i] for name, array in self.arrays.items()}
            truth = Cascade(end=float(rows.pop("ends")), **rows)
            # The stream depends on the cascade alone, so masks nest and comparisons are paired.
            seen = observe(graph, truth, rng=named_rng(*names, "mask", i), **shown)
            seen = seen if features is None else replace(seen, features=features[i])
            examples.append(Example(seen, truth))
        return examples
