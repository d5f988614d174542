"""The `observed` section of the config, and the published cascades that it can name."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ginsd.errors import GinsdError, unknown_name
from ginsd.pipeline.config import DISTINCT, Name, Section
from ginsd.pipeline.digests import file_digest
from ginsd.pipeline.downloads import PublishedFile

_INF_VAE = (
    "https://raw.githubusercontent.com/aravindsankar28/Inf-VAE/"
    "6092c386267b5c21752007dec99ca4a587e5d490/data/christianity"
)
_CHRISTIANITY = {
    "graph.txt": "cf67599e1415da1898109493715ca6917688e94ea7121bf6b4ad4558009afe67",
    "train.txt": "9438bf55da0d09b60dc67877188300dd5e7f72024239a52560f36d1f2a754a22",
    "val.txt": "67f2a8b6cb2f53d086c1cfaf442dca12acdcd7b0d070d088f0c84f919c7e0781",
    "test.txt": "262ddf51802aadcf775822979296937f4085f9036d456e51f84aabc3997f3915",
}
# The graph comes first. Nothing is trained on these, so all the published parts are tested.
PUBLISHED = {
    "christianity": [
        PublishedFile(name, (f"{_INF_VAE}/{name}",), sha256)
        for name, sha256 in _CHRISTIANITY.items()
    ]
}


class CascadeSet(Section):
    graph: str
    """A graph file in any format that the command line reads."""
    cascades: Annotated[
        list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v), Field(min_length=1)
    ]
    """One or more files with a cascade a line: first-user user time user time ..."""
    directed: bool | None = None
    """By default, what the graph file's format declares, else undirected."""


class Observed(Section):
    datasets: Annotated[list[Name], DISTINCT] = Field(default_factory=list)
    """Sets of observed cascades to run on, at every δ: christianity, or names from `own`."""
    max_cascades: int | None = Field(default=None, ge=1)
    """Of a larger set, a random sample of this size is tested."""
    own: dict[Name, CascadeSet] = Field(default_factory=dict)
    """Sets of your own."""

    @model_validator(mode="after")
    def _names_are_defined(self) -> Self:
        for name in self.own.keys() & PUBLISHED.keys():
            raise GinsdError(f"{name} is built in: give your own cascades another name")
        for name in self.datasets:
            if name in self.own:
                for path in (self.own[name].graph, *self.own[name].cascades):
                    if not Path(path).expanduser().is_file():
                        raise GinsdError(f"own.{name}: there is no file {path}")
            elif name not in PUBLISHED:
                raise unknown_name("set of cascades", name, [*PUBLISHED, *self.own])
        return self

    def source(self, name: str) -> dict[str, Any]:
        """Where a set comes from, and the checksums of its files."""
        if name in PUBLISHED:
            return {"files": [asdict(file) for file in PUBLISHED[name]]}
        entry = self.own[name]
        paths = [str(Path(path).expanduser()) for path in (entry.graph, *entry.cascades)]
        sha256 = list(map(file_digest, paths))
        return {"paths": paths, "directed": entry.directed, "sha256": sha256}
