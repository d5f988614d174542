"""Which containment jobs the config calls for, their files, and the settings of each."""

from itertools import product
from typing import Any

from ginsd.pipeline.jobs import call
from ginsd.studies.detection.grid import Grid, format_delta

OWN_DATASETS = ("facebook", "lastfm", "wiki-vote")


def containment_datasets(grid: Grid) -> list[str]:
    """Only graphs that the config names; but wiki-vote joins facebook and lastfm together."""
    config = grid.config
    if config.containment.datasets:
        return config.containment.datasets
    named = [*OWN_DATASETS] * ({"facebook", "lastfm"} <= set(config.datasets)) + config.datasets
    users = {name for name, entry in config.graphs.items() if entry.path}
    suited = [name for name in dict.fromkeys(named) if name in OWN_DATASETS or name in users]
    return suited or [min(config.datasets, key=grid.edges)]


class ContainmentGrid:
    def __init__(self, grid: Grid) -> None:
        self.seed, self.settings = grid.config.seed, grid.config.containment
        self.datasets = containment_datasets(grid)
        self.folder = f"{grid.folder}/containment"

    def selectors_files(self) -> list[str]:
        part = self.settings.selectors
        return self._files("selectors", part.models, [*map(format_delta, part.delays)])

    def incomplete_files(self) -> list[str]:
        return self._files("incomplete", [*map(format_delta, self.settings.incomplete.delays)])

    def selectors_call(self, dataset: str, sources: str, model: str, delay: str) -> str:
        own = self.settings.selectors.model_dump(exclude={"models", "delays"})
        setup = self._setup(dataset, sources, model, delay)
        return call("studies.containment.selectors:compare_selectors", own | {"setup": setup})

    def incomplete_call(self, dataset: str, sources: str, delay: str) -> str:
        own = self.settings.incomplete.model_dump(exclude={"delays"})
        setup = self._setup(dataset, sources, "mcicm", delay)
        return call("studies.containment.incomplete:compare_planners", own | {"setup": setup})

    def _setup(self, dataset: str, sources: str, model: str, delay: str) -> dict[str, Any]:
        setup = self.settings.model_dump(include={"k", "p", "p_limiting", "simulations"})
        if model == "coicm":
            setup["p_limiting"] = 1.0
        case = {"dataset": dataset, "sources": sources, "model": model, "delay": float(delay)}
        return setup | case | {"seed": self.seed}

    def _files(self, experiment: str, *levels: list[Any]) -> list[str]:
        cases = product(self.datasets, self.settings.sources, *levels)
        return [f"{self.folder}/{experiment}/{'/'.join(case)}.csv" for case in cases]
