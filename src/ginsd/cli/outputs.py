"""Checks on the files that a command will write, made before any work is done."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from ginsd.artifacts import read_artifact
from ginsd.errors import GinsdError
from ginsd.io.files import read_content
from ginsd.io.tables import read_table

_TRUTH_COLUMNS = ["node", "source", "state", "time", "parent"]


def check_writable(outputs: Iterable[Path | None], inputs: Iterable[str | Path | None]) -> None:
    existing = [Path(path) for path in inputs if path and Path(path).exists()]
    for output in filter(None, outputs):
        if output.exists() and any(map(output.samefile, existing)):
            raise GinsdError(f"{output} is one of the inputs. Write to another file.")
        if output.is_dir():
            raise GinsdError(f"{output} is a folder. Name a file.")
        folder = next(parent for parent in output.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise GinsdError(f"cannot write {output}: {folder} is not a writable folder")


def spare_others_model(path: Path) -> None:
    try:
        ours = not path.exists() or "reach" in read_artifact(path, "model").details["trained_on"]
    except GinsdError:
        ours = False
    if not ours:
        raise _not_ours([path], "train")


def spare_others_trial(observations: Path, truth: Path) -> None:
    existing = [path for path in (observations, truth) if path.exists()]
    if existing and not _is_trial(observations, truth):
        raise _not_ours(existing, "simulate")


def _is_trial(observations: Path, truth: Path) -> bool:
    """What `simulate` writes is known by its pair: the truth, and the same with rows hidden."""
    try:
        whole = _read(truth)
        seen = _read(observations) if observations.exists() else whole.drop(columns="source")
    except (GinsdError, KeyError):
        return False
    if list(whole) != _TRUTH_COLUMNS or list(seen)[:2] != ["node", "state"]:
        return False
    if not set(seen) <= set(whole) or not seen["node"].equals(whole["node"]):
        return False
    shown = seen["state"] != "?"
    agrees = (seen[shown] == whole.loc[shown, list(seen)]).all(axis=None)
    blank = (seen[~shown].iloc[:, 2:] == "").all(axis=None)
    first = whole["time"].isin(["0", "0.0"])
    return bool(agrees and blank and (whole["source"].eq("1") == first).all())


def _read(path: Path) -> pd.DataFrame:
    table, header = read_table(read_content(path), lambda titles: titles[0] == "node")
    if header != 0:
        return pd.DataFrame()
    table = table.below(header)
    return table.cells.set_axis(table.titles, axis=1)


def _not_ours(paths: list[Path], command: str) -> GinsdError:
    return GinsdError(
        f"{' and '.join(map(str, paths))} would be replaced, and `ginsd {command}` did not write "
        "what is there. Choose another name, or add --force."
    )
