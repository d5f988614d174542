"""What `locate` makes of one observation: a prediction, its table and its explanation."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ginsd.detection.detector import Detector, Prediction
from ginsd.detection.model import Model, checked_predictions
from ginsd.detection.registry import METHODS, Method
from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.io.cells import examples
from ginsd.observation import UNKNOWN, Observation

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chosen:
    """The method that the user asked for, ready to predict."""

    name: str
    facts: Method
    detector: Detector
    model: Model | None = None  # if it comes from training


def answer(chosen: Chosen, seen: Observation, plot: str | Path | None = None) -> pd.DataFrame:
    """`locate`'s table. Several threads may call this at once, each with its own cascade."""
    name, facts, detector, model = chosen.name, chosen.facts, chosen.detector, chosen.model
    if facts.times == "needs" and not np.isfinite(seen.times).any():
        raise GinsdError(f"{name} needs times, and the observations have none. Try posterior.")
    if model is None or facts.probabilities:
        prediction = checked_predictions(detector, [seen])[0]
    else:
        _check_graph(model, seen.graph)
        prediction = checked_predictions(detector, [_as_in_training(seen, model, facts)])[0]
        prediction = replace(prediction, sources=prediction.scores > model.threshold)

    order = np.flatnonzero(seen.candidates)
    order = order[np.argsort(-prediction.scores[order], kind="stable")]
    column = "probability" if facts.probabilities else "score"
    table = pd.DataFrame(
        {
            "node": pd.Series(seen.graph.name_of(order)).infer_objects(),
            column: prediction.scores[order].astype(np.float64),
            "source": prediction.sources[order].astype(int),
        }
    )
    table.attrs.update(prediction.details, method=name)
    _explain(table, prediction, name, column)
    if plot is not None:
        from ginsd.plots.network import plot_sources

        plot_sources(seen, prediction.scores, prediction.sources, order, column, plot)
    return table


def _check_graph(model: Model, graph: Graph) -> None:
    trained = model.trained_on
    if trained["fingerprint"] == graph.fingerprint:
        return
    other = (
        f"The model was trained on another graph ({trained['nodes']:,} nodes, "
        f"{trained['edges']:,} edges), or on this one in another order"
    )
    if model.import_path == METHODS["sl-vae"].import_path:
        raise GinsdError(f"{other}. SL-VAE has weights for each node, so train it again.")
    log.warning(f"{other}. One trained on this graph may do better.")


def _as_in_training(seen: Observation, model: Model, facts: Method) -> Observation:
    """Learned detectors know only times that count whole steps from 0."""
    from ginsd.detection.posterior.clock import read_clock

    timed = np.isfinite(seen.times)
    times = np.full(len(timed), np.nan)
    if facts.times == "ignores" or not model.trained_on["times"]:
        return replace(seen, times=times)
    if not timed.any():
        raise GinsdError(
            "the model was trained with times, and the observations have none. "
            "Train it again with --no-times."
        )
    if (untimed := seen.heard & ~timed).any():
        # In training all who heard have a time; a gap's filler, -1, would pass for the earliest.
        log.warning(f"The model takes the {untimed.sum():,} who heard at no known time as unknown.")
        seen = replace(seen, states=np.where(untimed, UNKNOWN, seen.states).astype(np.int8))
    if seen.start == 0 and (seen.times[timed] % 1 == 0).all():
        return seen
    clock = read_clock(replace(seen, exact_times=False), None, [])
    ticks = clock.ticks[timed]
    times[timed] = np.floor((ticks - ticks.min()) / clock.delay + 0.5)
    last = float(times[timed].max())
    log.warning(
        f"The model counts in steps, so the times became steps 0 to {last:.0f}, "
        "and the rumor is taken to begin at the earliest."
    )
    return replace(seen, times=times, start=0.0, end=last)


def _explain(table: pd.DataFrame, prediction: Prediction, name: str, column: str) -> None:
    notes = prediction.details.get("notes", ())
    for note in notes:
        log.warning(note)
    if any("`" in note for note in notes):
        log.info("Such settings are given as --set NAME=VALUE, or in Python as keywords.")
    named = table["node"][table["source"] == 1]
    count = "1 likely source" if len(named) == 1 else f"{len(named):,} likely sources"
    log.info(
        f"{name} names {count}: {examples(named)}" if len(named) else f"{name} names no source"
    )
    meaning = (
        "the chance that the node started the rumor"
        if column == "probability"
        else "higher for a likelier source, but no probability"
    )
    log.info(f"Columns: {column} is {meaning}; source is 1 for the nodes named.")
