"""Stored scores, opened only if they are the ones that were asked for."""

from typing import Any

from ginsd.artifacts import Artifact, read_artifact
from ginsd.errors import GinsdError
from ginsd.studies.detection.cascades import Cascades


def read_scores(path: str, cascades: Cascades, run: dict[str, Any]) -> Artifact:
    """`run` holds what else the file must say of itself: its method, repeat, parameters, mask."""
    stored = read_artifact(path, "scores")
    details = {"cascades": cascades.identity["cascades"]} | stored.details  # 0.1.0 kept no digest
    for key, wanted in (cascades.identity | run).items():
        if (found := details.get(key)) != wanted:
            raise GinsdError(
                f"{path} belongs to another run: it has {key} {found!r}, not {wanted!r}. "
                "Delete it, and run again."
            )
    return stored
