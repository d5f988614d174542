"""Where did the rumor start?"""

import logging
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ginsd.api.answers import Chosen, answer
from ginsd.api.cascades import answer_each
from ginsd.api.inputs import (
    READING,
    GraphLike,
    ObservationsLike,
    as_graph,
    as_observation,
    method_parameters,
    observation_reading,
    without_probabilities,
)
from ginsd.detection.detector import Detector, create_detector
from ginsd.detection.model import Model, load_model
from ginsd.detection.posterior.detector import Posterior
from ginsd.detection.registry import describe, find_method
from ginsd.errors import GinsdError
from ginsd.io.observation_columns import NONE
from ginsd.io.observations import read_cascades
from ginsd.io.results import PLOT_SUFFIXES, check_suffix
from ginsd.progress import thread_count

log = logging.getLogger(__name__)


def locate(
    graph: GraphLike,
    observations: ObservationsLike,
    *,
    method: str | Detector | None = None,
    weights: Model | str | Path | None = None,
    threads: int | None = None,
    plot: str | Path | None = None,
    **parameters: Any,
) -> pd.DataFrame:
    """Rank the nodes that could be sources: `node`, `probability` or `score`, `source` (0 or 1).

    `observations` has the column `node` and any of `state`, `time` and `parent`. `method` is
    `posterior` unless `weights`, a model from `train` or its file, says otherwise. `plot` is a file
    in which to draw the answer. `cascade` names a column that tells several rumors apart, each of
    which gets its own answer. Further keywords are those of `read_graph` and `read_observations`,
    and the method's parameters, such as `p`.
    """
    if plot is not None:
        check_suffix(plot, PLOT_SUFFIXES)
    model = load_model(weights) if isinstance(weights, str | Path) else weights
    reading = {name: parameters.pop(name) for name in READING if name in parameters}
    several = reading.get("cascade") not in (None, NONE)
    if several and plot is not None:
        raise GinsdError("a plot shows one rumor, so it does not go with --cascade")
    threads = thread_count(threads)
    chosen = _choose(method, model, parameters, 1 if several else threads)
    network, one_p = as_graph(graph, **reading), parameters.get("p") is not None
    if several and isinstance(observations, pd.DataFrame | str | Path):
        network = without_probabilities(network) if one_p else network
        cascades = read_cascades(observations, network, **observation_reading(reading))
        if not chosen.facts.built_in:  # it may not be safe to share between threads
            threads = 1
        return answer_each(cascades, partial(answer, chosen), threads)
    seen = as_observation(observations, network, **reading)
    if one_p:
        seen = replace(seen, graph=without_probabilities(seen.graph))
    return answer(chosen, seen, plot)


def _choose(
    method: str | Detector | None,
    model: Model | None,
    parameters: Mapping[str, Any],
    threads: int,
) -> Chosen:
    if parameters and (model or isinstance(method, Detector)):
        raise GinsdError(f"{', '.join(parameters)} cannot be set: the model has its own settings")
    if model is not None:
        if method not in (None, model.method):
            raise GinsdError(f"the weights are for the method {model.method}, not {method}")
        # The pipeline's config may give a variant a name of its own.
        facts = replace(describe(type(model.detector)), changes=model.parameters or {})
        detector = model.detector
        detector = detector.on_threads(threads) if isinstance(detector, Posterior) else detector
        return Chosen(model.method, facts, detector, model)
    if isinstance(method, Detector):
        return Chosen(type(method).__name__, describe(type(method)), method)
    name = method or "posterior"
    facts = find_method(name)
    if facts.learns:
        raise GinsdError(
            f"{name} must be trained first. Run `ginsd train GRAPH --method {name} -o MODEL`, "
            "then add `--weights MODEL`. The default method, posterior, needs no training."
        )
    if "threads" in facts.parameters:
        parameters = {**parameters, "threads": threads}
    detector = create_detector(facts.import_path, method_parameters(name, parameters))
    return Chosen(name, facts, detector)
