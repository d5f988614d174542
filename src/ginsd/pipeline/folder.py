"""Guards against stale files in a results folder."""

from collections.abc import Iterable
from pathlib import Path

from ginsd.errors import GinsdError


def _marker(folder: str) -> Path:
    return Path(".snakemake/ginsd", Path(folder).name)


def check_records(folder: str) -> None:
    """Refuse results that Snakemake has no record of: it would take them as current, whatever
    settings made them."""
    if not _marker(folder).exists() and any(Path(folder).glob("graphs/*")):
        raise GinsdError(
            f"{folder} holds results, but .snakemake has no record of the settings that made them. "
            "Bring back the .snakemake folder from that run, choose another `name`, or move "
            "the results away."
        )


def mark_recorded(folder: str) -> None:
    _marker(folder).parent.mkdir(parents=True, exist_ok=True)
    _marker(folder).touch()


def remove_leftovers(folder: str, not_made: Iterable[str]) -> None:
    """Remove what killed jobs left, and tables and figures that the config has ceased to make."""
    for path in [*Path(folder).rglob(".partial-*"), *map(Path, not_made)]:
        path.unlink(missing_ok=True)
