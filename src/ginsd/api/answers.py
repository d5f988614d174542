"""What `locate` makes of one observation: a prediction, its table and its explanation."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ginsd.api.trained import as_in_training, check_graph
from ginsd.detection.detector import Detector, Prediction
from ginsd.detection.method import Method
from ginsd.detection.model import Model, checked_predictions
from ginsd.detection.posterior.answer import Explanation
from ginsd.detection.posterior.detector import Posterior
from ginsd.errors import GinsdError
from ginsd.io.cells import examples
from ginsd.observation import NO_PARENT, Observation
from ginsd.ranking import credible_set
from ginsd.timeline import DAY

log = logging.getLogger(__name__)

_HARDLY_HEARD = 0.05  # below this chance of having heard, a node gets no time and no teller
_HEARINGS = ["heard_at", "heard_low", "heard_high"]
_STARTS = ("start", "start_low", "start_high")


@dataclass(frozen=True)
class Chosen:
    """The method that the user asked for, ready to predict."""

    name: str
    facts: Method
    detector: Detector
    model: Model | None = None  # if it comes from training


def answer(chosen: Chosen, seen: Observation, plot: str | Path | None = None) -> pd.DataFrame:
    """`locate`'s table. Several threads may call this at once, each with its own cascade."""
    if isinstance(chosen.detector, Posterior):
        return _explained(chosen, chosen.detector, seen, plot)
    name, facts, detector, model = chosen.name, chosen.facts, chosen.detector, chosen.model
    if facts.times == "needs" and not np.isfinite(seen.times).any():
        raise GinsdError(f"{name} needs times, and the observations have none. Try posterior.")
    if model is None:
        prediction = checked_predictions(detector, [seen])[0]
    else:
        check_graph(model, facts, seen.graph)
        prediction = checked_predictions(detector, [as_in_training(seen, model, facts)])[0]
        prediction = replace(prediction, sources=prediction.scores > model.threshold)

    order = _ranked(seen, prediction.scores)
    table = _table(seen, prediction, order, name, "score")
    for note in prediction.details.get("notes", ()):
        log.warning(note)
    _name_sources(table, name)
    log.info("Columns: score is higher for a likelier source; source is 1 for the nodes named.")
    if plot is not None:
        from ginsd.plots.network import plot_sources

        plot_sources(seen, prediction.scores, prediction.sources, order, plot)
    return table


def _explained(
    chosen: Chosen, posterior: Posterior, seen: Observation, plot: str | Path | None
) -> pd.DataFrame:
    found = posterior.explain(seen if chosen.model else posterior.admit(seen))
    prediction, story = found.prediction, found.story
    order = _ranked(seen, prediction.scores, found.first)
    table = _table(seen, prediction, order, chosen.name, "probability")
    heard = story.heard[order] >= _HARDLY_HEARD
    told = heard & (story.teller[order] != NO_PARENT)
    table["first"] = found.first[order]
    table["in_set"] = credible_set(found.first[order]).astype(int)
    table[_HEARINGS] = np.where(heard[:, None], story.times[order], np.nan)
    table["told_by"] = np.where(told, story.teller[order], NO_PARENT)
    table["told_by_probability"] = np.where(told, story.teller_chance[order], np.nan)
    table["heard_probability"] = story.heard[order]
    _tell(table, found, seen, chosen.name)
    if plot is not None:
        from ginsd.plots.tellings import plot_tellings

        plot_tellings(seen, table.set_index(order), found.time_unit, plot)

    # From here on, tellers and times are as the user wrote them.
    tellers = seen.graph.name_of(table["told_by"]).astype(object)
    tellers[~told] = None
    table["told_by"] = pd.Series(tellers, dtype="object")
    if found.time_unit is None:
        for name in _HEARINGS:
            table[name] = seen.timeline.moments(table[name])
    if prediction.details["start"] is not None:
        starts = seen.timeline.moments([prediction.details[name] for name in _STARTS])
        table.attrs.update(zip(_STARTS, starts.tolist(), strict=True))
    return table


def _ranked(seen: Observation, *scores: np.ndarray) -> np.ndarray:
    """The nodes that could be sources, best first. Later scores break ties."""
    nodes = np.flatnonzero(seen.candidates)
    return nodes[np.lexsort([-score[nodes] for score in reversed(scores)])]


def _table(
    seen: Observation, prediction: Prediction, order: np.ndarray, method: str, column: str
) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "node": pd.Series(seen.graph.name_of(order)).infer_objects(),
            column: prediction.scores[order].astype(np.float64),
            "source": prediction.sources[order].astype(int),
        }
    )
    table.attrs.update(prediction.details, method=method)
    return table


def _name_sources(table: pd.DataFrame, method: str) -> None:
    named = table["node"][table["source"] == 1]
    count = "1 likely source" if len(named) == 1 else f"{len(named):,} likely sources"
    log.info(
        f"{method} names {count}: {examples(named)}" if len(named) else f"{method} names no source"
    )


def _tell(table: pd.DataFrame, found: Explanation, seen: Observation, method: str) -> None:
    details = found.prediction.details
    _name_sources(table, method)
    top, size = int(table["first"].argmax()), int(table["in_set"].sum())
    others = f" With 90% certainty it is one of {size:,} (in_set)." * (size > 1)
    name, chance = examples(table["node"][top : top + 1]), table["first"][top]
    log.info(f"The likeliest to have heard first is {name}, with a chance of {chance:.2f}.{others}")
    if details["start"] is not None:
        starts = np.array([details[name] for name in _STARTS])
        # No more digits than the records have.
        starts = starts // DAY * DAY if seen.timeline.whole_days else starts
        middle, low, high = map(seen.timeline.moment, starts.tolist())
        log.info(f"It began at about {middle}" + f" (90%: {low} to {high})" * (low != high) + ".")
    for note in details["notes"]:
        log.log(logging.WARNING if note in found.cautions else logging.INFO, note)
    if any("`" in note for note in found.cautions):
        log.info("Such settings are given as --set NAME=VALUE, or in Python as keywords.")
    unit = f", in {found.time_unit} from the start" if found.time_unit else ""
    log.info(
        "Columns: probability is the chance of having heard from outside the network, and first "
        f"of having heard before all others; heard_at is when{unit}, with a 90% range."
    )
