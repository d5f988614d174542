"""The record of what made a results folder."""

import json
import platform
from importlib.metadata import version
from typing import Any

from ginsd.artifacts import FORMAT_VERSION, read_artifact, write_text
from ginsd.pipeline.digests import package_digest
from ginsd.studies.detection.grid import Grid

_PACKAGES = "ginsd dgl matplotlib networkx numba numpy pandas scipy snakemake torch"


def circumstances(grid: Grid) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "config": grid.config.model_dump(mode="json", by_alias=True),
        "methods": {
            name: {
                "import": method.import_path,
                "parameters": method.defaults,
                "citation": method.citation,
            }
            for name, method in grid.methods.items()
        },
        "code_digest": package_digest(),
        "versions": {"python": platform.python_version()}
        | {package: version(package) for package in _PACKAGES.split()},
    }


def record(graphs: list[str], provenance: str, **facts: Any) -> None:
    details = (read_artifact(path, "graph").details for path in graphs)
    data = {graph.pop("name"): graph for graph in details}
    write_text(provenance, json.dumps(facts | {"data": data}, indent=2) + "\n")
