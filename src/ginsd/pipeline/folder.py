"""Guards against stale files in a results folder."""

import json
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from ginsd.artifacts import write_text
from ginsd.errors import GinsdError
from ginsd.pipeline.study import Study


def _record(folder: str) -> Path:
    return Path(".snakemake/ginsd", Path(folder).name)


def check_records(folder: str) -> None:
    """Refuse results that Snakemake has no record of: it would take them as current, whatever
    settings made them."""
    if not _record(folder).exists() and any(Path(folder).glob("graphs/*")):
        raise GinsdError(
            f"{folder} holds results, but .snakemake has no record of the settings that made them. "
            "Bring back the .snakemake folder from that run, choose another `name`, or move "
            "the results away."
        )


def remove_stale(
    folder: str, digests: Mapping[str, str], studies: Iterable[Study], current: Container[str]
) -> None:
    """As a run starts, remove what killed jobs left, and every report that has ceased to be true.

    Those are the reports of a study whose digest has changed, whether or not this run makes them
    again, except for those that Snakemake has found to be `current`.
    """
    record = _record(folder)
    before = json.loads((record.exists() and record.read_text()) or "{}")
    stale = list(Path(folder).rglob(".partial-*"))
    for study in studies:
        if before.get(study.name) != digests[study.name]:
            reports = [*study.possible_reports, *joined_files(folder)]
            stale += [Path(path) for path in reports if path not in current]
    for path in stale:
        path.unlink(missing_ok=True)
    write_text(record, json.dumps(digests))


def joined_files(folder: str) -> list[str]:
    """The reports that span the studies."""
    return [f"{folder}/{name}" for name in ("claims.md", "tables/all.tex", "provenance.json")]
