"""Which containment jobs the config calls for, their files, and the settings of each."""

from functools import cached_property
from itertools import product
from typing import Any

from ginsd.pipeline.config import format_level
from ginsd.pipeline.study import Study
from ginsd.studies.config import Config

OWN_DATASETS = ("facebook", "lastfm", "wiki-vote")


def containment_datasets(config: Config) -> list[str]:
    """Only graphs that the config names; but wiki-vote joins facebook and lastfm together."""
    if config.containment.datasets:
        return config.containment.datasets
    named = [*OWN_DATASETS] * ({"facebook", "lastfm"} <= set(config.datasets)) + config.datasets
    users = {name for name, entry in config.graphs.items() if entry.path}
    suited = [name for name in dict.fromkeys(named) if name in OWN_DATASETS or name in users]
    return suited or [min(config.datasets, key=config.edges)]


class ContainmentGrid:
    def __init__(self, config: Config) -> None:
        self.config, self.settings = config, config.containment
        self.datasets = containment_datasets(config)
        self.folder = f"{config.folder}/containment"

    def selectors_files(self) -> list[str]:
        part = self.settings.selectors
        return self._files("selectors", part.models, [*map(format_level, part.delays)])

    def incomplete_files(self) -> list[str]:
        return self._files("incomplete", [*map(format_level, self.settings.incomplete.delays)])

    @cached_property
    def study(self) -> Study:
        config, models = self.config, self.settings.selectors.models
        figures = dict.fromkeys(["planning", "prediction", "prediction-newly"], True)
        return Study(
            name="containment",
            folder=config.folder,
            tables={"containment": True, "planning": True},
            figures=figures | {f"containment-{m}": m in models for m in ("mcicm", "coicm")},
            files={"containment.csv": True, "claims/containment.md": True},
            graphs=[config.graph_file(name) for name in self.datasets],
            settings=[
                config.model_dump(include={"seed", "containment"}),
                {name: config.graph_source(name) for name in self.datasets},
            ],
        )

    def setup(self, dataset: str, sources: str, model: str, delay: str) -> dict[str, Any]:
        """The fields of a job's `Setup`."""
        setup = self.settings.model_dump(include={"k", "p", "p_limiting", "simulations"})
        if model == "coicm":
            setup["p_limiting"] = 1.0
        case = {"dataset": dataset, "sources": sources, "model": model, "delay": float(delay)}
        return setup | case | {"seed": self.config.seed}

    def _files(self, experiment: str, *levels: list[Any]) -> list[str]:
        cases = product(self.datasets, self.settings.sources, *levels)
        return [f"{self.folder}/{experiment}/{'/'.join(case)}.csv" for case in cases]
