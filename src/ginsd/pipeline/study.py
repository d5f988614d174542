"""What a study hands to the rules that span all studies."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ginsd.pipeline.digests import code_digest, digest


def table_files(folder: str, name: str) -> list[str]:
    return [f"{folder}/tables/{name}.{suffix}" for suffix in ("md", "tex", "html")]


def figure_files(folder: str, name: str) -> list[str]:
    return [f"{folder}/figures/{name}.{suffix}" for suffix in ("png", "pdf")]


def made(wanted: Mapping[str, bool]) -> list[str]:
    return [name for name in wanted if wanted[name]]


@dataclass(frozen=True, kw_only=True)
class Study:
    """Its reports are all that it can make for a reader, each with whether this config does."""

    name: str
    folder: str
    tables: Mapping[str, bool]
    figures: Mapping[str, bool] = field(default_factory=dict)
    files: Mapping[str, bool] = field(default_factory=dict)  # other reports, within the folder
    graphs: list[str]
    settings: Any  # all that its results depend on, but for code
    detectors: Iterable[str] = ()  # the import paths of what its jobs import only as they run

    @property
    def reports(self) -> list[str]:
        return self._paths(made(self.tables), made(self.figures), made(self.files))

    @property
    def possible_reports(self) -> list[str]:
        return self._paths(self.tables, self.figures, self.files)

    def digest(self, scripts: Path) -> str:
        """It changes whenever a result may. `scripts` is the workflow's folder of them."""
        own = sorted(scripts.glob(f"{self.name}/*.py"))
        code = code_digest(scripts / "graph.py", *own, *self.detectors)
        return digest([json.dumps(self.settings, sort_keys=True, default=str), code])

    def _paths(
        self, tables: Iterable[str], figures: Iterable[str], files: Iterable[str]
    ) -> list[str]:
        return [
            *(path for name in tables for path in table_files(self.folder, name)),
            *(path for name in figures for path in figure_files(self.folder, name)),
            *(f"{self.folder}/{name}" for name in files),
        ]
