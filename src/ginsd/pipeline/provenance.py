"""The record of what made a results folder."""

import json
import platform
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from typing import TYPE_CHECKING, Any

from ginsd.artifacts import FORMAT_VERSION, read_artifact, write_text
from ginsd.pipeline.digests import package_digest

if TYPE_CHECKING:
    from ginsd.detection.method import Method

_PACKAGES = "ginsd dgl matplotlib networkx numba numpy pandas scipy snakemake torch"


def method_facts(method: "Method") -> dict[str, Any]:
    citation = method.declaration.citation
    return {"import": method.import_path, "parameters": method.defaults, "citation": citation}


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for package in _PACKAGES.split():
        with suppress(PackageNotFoundError):  # some platforms have no torch or DGL
            found[package] = version(package)
    return found


def record(graphs: list[str], provenance: str, **facts: Any) -> None:
    details = (read_artifact(path, "graph").details for path in graphs)
    data = {graph.pop("name"): graph for graph in details}
    whole = {"format_version": FORMAT_VERSION, **facts, "code_digest": package_digest()}
    write_text(provenance, json.dumps(whole | {"data": data}, indent=2) + "\n")
