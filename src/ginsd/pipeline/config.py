"""What every study's settings are built from, and the keys that all studies share."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from ginsd.diffusion.settings import MAX_SNAPSHOTS
from ginsd.errors import GinsdError, unknown_name
from ginsd.pipeline.datasets import DATASETS
from ginsd.pipeline.digests import file_digest

# Names become folders and wildcards.
NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.-]*"
Name = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$", max_length=60)]
Snapshots = Annotated[int, Field(ge=6, le=MAX_SNAPSHOTS)]

# For lists. Numbers that are equal to six places are one level, with one path.
SOME = Field(min_length=1)
DISTINCT = AfterValidator(lambda values: list(dict.fromkeys(values)))
LEVELS = AfterValidator(lambda values: sorted({round(value, 6) + 0.0 for value in values}))
Names = Annotated[list[Name], SOME, DISTINCT]
Levels = Annotated[list[Annotated[float, Field(ge=0, lt=1)]], SOME, LEVELS]


def format_level(level: float) -> str:
    """As in paths."""
    return f"{level:.6f}".rstrip("0").rstrip(".")


class Section(BaseModel):
    """Refuses a key that it does not know, and names the nearest one."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        for key in given:
            if key not in fields:
                raise unknown_name("key", str(key), fields)
        # A heading whose entries are all commented out arrives as None.
        return {k: v for k, v in given.items() if v is not None or not fields[k].default_factory}


class GraphEntry(Section):
    path: str | None = None
    """A graph file in any format that the command line reads."""
    directed: bool | None = None
    """By default, what the file's format declares, else undirected."""
    probability: str | None = None
    """The column or attribute that holds each edge's probability."""
    ends: tuple[str | int, str | int] | str | None = None
    """An edge list's two columns of nodes, by heading or by number from 1."""
    snapshots: Snapshots | None = None
    """Overrides simulation.snapshots; a built-in dataset may set this too."""
    snapshot_file: str | None = None
    """Snapshots that were made elsewhere, in place of simulated ones."""


class RunSettings(Section):
    """The run's name and seed, and its graphs."""

    name: Name = "paper"
    """Results go to results/<name>."""
    seed: int = 0
    data_dir: str = "data"
    """Where datasets are looked for, and downloaded to."""
    datasets: Names
    graphs: dict[Name, GraphEntry] = Field(default_factory=dict)
    """Graphs of your own."""

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(dict(given))
        except ValidationError as error:
            problems = "\n  ".join(map(_problem_text, error.errors()))
            raise GinsdError(f"the config is not valid:\n  {problems}") from None

    def resolved(self) -> dict[str, Any]:
        """Plain values, which do not depend on the order of the keys in the file."""
        return json.loads(json.dumps(self.model_dump(mode="json", by_alias=True), sort_keys=True))

    @property
    def folder(self) -> str:
        return f"results/{self.name}"

    def graph_file(self, dataset: str) -> str:
        return f"{self.folder}/graphs/{dataset}.safetensors"

    def graph_source(self, dataset: str) -> dict[str, Any]:
        """Where a graph comes from, and the checksum of its content."""
        if dataset in DATASETS:
            return asdict(DATASETS[dataset])
        # By content: a file that is copied into place may well carry an older date.
        entry = self.graphs[dataset].model_dump(exclude={"snapshots", "snapshot_file"})
        return entry | {"sha256": file_digest(self._path(dataset))}

    def edges(self, dataset: str) -> int:
        """Roughly, without reading the graph."""
        if dataset in DATASETS:
            return DATASETS[dataset].edges
        path = self._path(dataset)
        return path.stat().st_size // (3 if path.suffix in (".gz", ".zip", ".bz2", ".xz") else 8)

    def check_dataset(self, name: str) -> None:
        if name not in DATASETS and name not in self.graphs:
            raise unknown_name("dataset", name, [*DATASETS, *self.graphs])
        if name not in DATASETS and not self._path(name).is_file():
            raise GinsdError(f"graphs.{name}.path: there is no file {self.graphs[name].path}")
        if (file := self.snapshot_file(name)) and not Path(file).is_file():
            raise GinsdError(f"graphs.{name}.snapshot_file: there is no file {file}")

    def snapshot_file(self, dataset: str) -> str | None:
        file = self.graphs[dataset].snapshot_file if dataset in self.graphs else None
        return file and str(Path(file).expanduser())

    def _path(self, dataset: str) -> Path:
        return Path(str(self.graphs[dataset].path)).expanduser()

    @model_validator(mode="after")
    def _graphs_are_defined(self) -> Self:
        for name, graph in self.graphs.items():
            if name in DATASETS and graph.model_fields_set - {"snapshots", "snapshot_file"}:
                raise GinsdError(f"graphs.{name} is built in: give your own graph another name")
            if name not in DATASETS and not graph.path:
                raise GinsdError(f"graphs.{name} needs a path")
            if graph.snapshot_file and graph.snapshots:
                raise GinsdError(f"graphs.{name} has both `snapshots` and `snapshot_file`")
        for name in self.datasets:
            self.check_dataset(name)
        return self


def _problem_text(problem: Mapping[str, Any]) -> str:
    place = ".".join(map(str, problem["loc"]))
    text = problem["msg"].removeprefix("Value error, ")
    if NAME_PATTERN in text:
        text = "names become folders, so use only A-Z, a-z, 0-9 and . _ -"
    if problem["type"] not in ("value_error", "missing"):
        text += f", not {problem['input']!r}"
    return f"{place}: {text}" if place else text


def check_yaml(paths: Iterable[str | Path]) -> None:
    """Name the line of a fault. Snakemake does not, and lets a repeated key replace the first."""
    for path in paths:
        if Path(path).suffix == ".json":  # which may hold tabs
            continue
        try:
            _check_keys(yaml.compose(Path(path).read_bytes()), path)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            tab = repr("\t") in str(error.problem)
            cause = "a tab, where YAML needs spaces" if tab else error.problem
            raise GinsdError(f"{path}, line {line}: {cause}") from None
        except yaml.YAMLError as error:
            raise GinsdError(f"{path} is not UTF-8 text: {error}") from None


def _check_keys(node: yaml.Node | None, path: str | Path) -> None:
    lines: dict[str, int] = {}
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        name, line = str(key.value), key.start_mark.line + 1
        if name in lines:
            raise GinsdError(
                f"{path}, line {line}: `{name}` is already given on line {lines[name]}. "
                "Join the two."
            )
        lines[name] = line
        _check_keys(value, path)
