"""Hold the posterior's stored probabilities against the truth, on the incomplete nodes."""

from typing import Any

import numpy as np
import pandas as pd

from ginsd.artifacts import write_text
from ginsd.studies.detection.cascades import Cascades
from ginsd.studies.detection.scores import read_scores

BINS = 10
SUMS = ["nodes", "predicted", "sources", "squared_error"]


def bin_probabilities(chances: np.ndarray, sources: np.ndarray) -> pd.DataFrame:
    """Sums for each bin of equal width. Adding such tables pools their nodes."""
    chances = chances.astype(np.float64)
    bins = np.minimum((chances * BINS).astype(np.int64), BINS - 1)
    terms = (None, chances, sources, (chances - sources) ** 2)
    sums = {name: np.bincount(bins, term, BINS) for name, term in zip(SUMS, terms, strict=True)}
    return pd.DataFrame({"bin": np.arange(BINS), **sums})


def error_and_skill(rows: pd.DataFrame) -> tuple[float, float]:
    """The calibration error, and the Brier skill over the base rate. NaN where undefined."""
    bins = rows.groupby("bin")[SUMS].sum()
    nodes, _, sources, squared_error = bins.sum()
    error = (bins["predicted"] - bins["sources"]).abs().sum() / nodes if nodes else np.nan
    skill = 1 - squared_error / (sources * (1 - sources / nodes)) if 0 < sources < nodes else np.nan
    return error, skill


def calibration(
    graphs: list[str],
    cascades: list[str],
    scores: list[str],
    bins: str,
    cells: list[dict[str, Any]],
) -> None:
    """The lists have an entry for each cell, in `cells` its dataset, scenario, mask and run."""
    tables = []
    for graph, cascade, path, cell in zip(graphs, cascades, scores, cells, strict=True):
        drawn = Cascades.load(graph, cascade)
        examples = drawn.examples("test", cell["mask"])
        incomplete = np.stack([example.observation.incomplete for example in examples])
        sources = np.stack([example.truth.sources for example in examples])
        chances = read_scores(path, drawn, cell["run"]).arrays["scores"]
        table = bin_probabilities(chances[incomplete], sources[incomplete])
        tables.append(table.assign(**{key: cell[key] for key in ("dataset", "scenario", "delta")}))
    columns = ["dataset", "scenario", "delta", "bin", *SUMS]
    write_text(bins, pd.concat(tables)[columns].to_csv(index=False, float_format="%.10g"))
