"""Where did the rumor start?"""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ginsd.api.answers import Chosen, answer
from ginsd.api.inputs import (
    READING,
    GraphLike,
    ObservationsLike,
    as_graph,
    as_observation,
    method_parameters,
    without_probabilities,
)
from ginsd.detection.detector import Detector, create_detector
from ginsd.detection.model import Model, load_model
from ginsd.detection.registry import METHODS, Method, find_method
from ginsd.errors import GinsdError
from ginsd.io.results import PLOT_SUFFIXES, check_suffix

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

    `observations` has the column `node` and any of `state`, `time` and `parent`; see
    `read_observations` for `unlisted` and `dates`. `method` is `posterior` unless `weights`, a
    model from `train` or its file, says otherwise. Further keywords are the method's parameters,
    such as `p`. `plot` is a file in which to draw the answer.
    """
    if plot is not None:
        check_suffix(plot, PLOT_SUFFIXES)
    model = load_model(weights) if isinstance(weights, str | Path) else weights
    reading = {name: parameters.pop(name) for name in READING if name in parameters}
    chosen = _choose(method, model, parameters, threads)
    network = as_graph(graph, **reading)
    seen = as_observation(observations, network, **reading)
    if parameters.get("p") is not None:
        seen = replace(seen, graph=without_probabilities(seen.graph))
    return answer(chosen, seen, plot)


def _choose(
    method: str | Detector | None,
    model: Model | None,
    parameters: Mapping[str, Any],
    threads: int | None,
) -> Chosen:
    if threads is not None and threads < 1:
        raise GinsdError(f"threads must be at least 1, not {threads}")
    if parameters and (model or isinstance(method, Detector)):
        raise GinsdError(f"{', '.join(parameters)} cannot be set: the model has its own settings")
    if model is not None:
        if method not in (None, model.method):
            raise GinsdError(f"the weights are for the method {model.method}, not {method}")
        # The pipeline's config may give a variant a name of its own.
        akin = (m for m in METHODS.values() if m.import_path == model.import_path)
        unknown = Method(model.import_path, model.method, "user", times="uses")
        facts = METHODS.get(model.method) or next(akin, unknown)
        return Chosen(model.method, facts, model.detector, model)
    if isinstance(method, Detector):
        return Chosen(type(method).__name__, Method("", "", "user"), method)
    name = method or "posterior"
    facts = find_method(name)
    if facts.learns:
        raise GinsdError(
            f"{name} must be trained first. Run `ginsd train GRAPH --method {name} -o MODEL`, "
            "then add `--weights MODEL`. The default method, posterior, needs no training."
        )
    if threads is not None and "threads" in facts.parameters:
        parameters = {**parameters, "threads": threads}
    detector = create_detector(facts.import_path, method_parameters(name, parameters))
    return Chosen(name, facts, detector)
