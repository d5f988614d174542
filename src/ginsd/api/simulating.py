"""Simulated rumors on a user's graph: one to try a method on, or many to train it."""

import logging
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from ginsd.api.inputs import (
    GRAPH_READING,
    GraphLike,
    as_graph,
    method_parameters,
    without_probabilities,
)
from ginsd.detection.detector import Detector
from ginsd.detection.model import Model, checked_predictions, fit_model, parameters_of
from ginsd.detection.networks.backend import require_backend
from ginsd.detection.registry import describe, find_method
from ginsd.diffusion.masks import observe
from ginsd.diffusion.models import SPREAD_MODELS
from ginsd.diffusion.settings import Spreading, most_snapshots
from ginsd.diffusion.snapshots import draw_cascade
from ginsd.diffusion.splits import split_cascades
from ginsd.errors import GinsdError, unknown_name
from ginsd.graph import Graph
from ginsd.io.names import all_names
from ginsd.metrics import decision_metrics
from ginsd.observation import HEARD, NO_PARENT, NOT_HEARD, Example, Observation
from ginsd.seeds import named_rng

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rumors:
    """The kind of rumor to simulate. The defaults are the pipeline's `paper` scenario."""

    sources: float = Spreading.source_share  # a count, or below 1 a share of the nodes
    reach: float = Spreading.theta  # the share that has heard at the snapshot, at least
    hide: float = 0.2  # the share of nodes about which nothing is seen
    p: float | None = None  # None: the graph's own, else each node draws from U(0.1, 0.5)
    model: str = Spreading.model
    times: bool = True
    parents: bool = False
    duration: float | None = None  # the time of the snapshot, in place of `reach`
    rate: float | None = None  # these two are for sir
    recovery: float | None = None

    def __post_init__(self) -> None:
        if not (0 < self.sources < 1 or (self.sources >= 1 and self.sources % 1 == 0)):
            raise GinsdError(f"sources must be a count, or a share below 1, not {self.sources}")
        for name, value in (("reach", self.reach), ("p", self.p)):
            if value is not None and not 0 < value <= 1:
                raise GinsdError(f"{name} must be above 0 and at most 1, not {value}")
        if not 0 <= self.hide < 1:
            raise GinsdError(f"hide must be a share from 0 to below 1, not {self.hide}")
        acting = Spreading(model=self.model, **self._laws).in_effect
        for name in self._laws.keys() - acting:
            raise GinsdError(f"{name.partition('_')[0]} has no effect under {self.model}")

    @property
    def _laws(self) -> dict[str, Any]:
        """Those that are given, as `Spreading` names them."""
        laws = {name: getattr(self, name) for name in ("duration", "rate", "recovery")}
        laws |= {"p_low": self.p, "p_high": self.p}
        return {name: value for name, value in laws.items() if value is not None}

    def setting(self, graph: GraphLike, **reading: Any) -> Graph:
        """The graph that these rumors spread on."""
        network = as_graph(graph, **reading)
        if self.sources >= network.n_nodes:
            raise GinsdError(f"{self.sources:g} sources leave none of the nodes to be told")
        return network if self.p is None else without_probabilities(network)

    def draw(self, graph: Graph, rng: np.random.Generator) -> Example:
        starts = (
            {"source_share": self.sources} if self.sources < 1 else {"sources": int(self.sources)}
        )
        try:
            truth = draw_cascade(
                graph, rng, model=self.model, theta=self.reach, **starts, **self._laws
            )
        except GinsdError as error:
            raise GinsdError(f"{error} Here those are --reach, --p and --sources.") from error
        seen = observe(graph, truth, self.hide, rng, times=self.times, parents=self.parents)
        return Example(seen, truth)


_RUMOR_OPTIONS = [option.name for option in fields(Rumors)]


def simulate(
    graph: GraphLike, *, seed: int = 0, **rumors: Any
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Spread one rumor, and return the observations and the truth, each with a row for each node.

    The keywords are the fields of `Rumors`: sources, reach, hide, p, model, times, parents,
    duration, rate and recovery; and those of `read_graph`.
    """
    reading = {name: rumors.pop(name) for name in GRAPH_READING if name in rumors}
    for name in rumors.keys() - _RUMOR_OPTIONS:
        raise unknown_name("option", name, _RUMOR_OPTIONS)
    kind = Rumors(**rumors)
    network = kind.setting(graph, **reading)
    example = kind.draw(network, named_rng(seed, "simulate"))
    seen, truth = example.observation, example.truth
    log.info(
        f"Sources: {truth.sources.sum():,}. By time {truth.end:.3g}, {truth.infected.sum():,} have "
        f"heard. Hidden: {seen.incomplete.sum():,} nodes, "
        f"{(seen.incomplete & truth.sources).sum():,} of them sources."
    )
    observations = _table(seen, kind.times)
    whole = _table(observe(network, truth, 0, named_rng(seed), parents=True), True)
    if kind.times:  # even if those that are seen happen to be whole numbers
        observations["time"] = observations["time"].astype(whole["time"].dtype)
    whole.insert(1, "source", truth.sources.astype(int))
    return observations, whole


def train(
    graph: GraphLike,
    method: str | Detector = "gin-sd",
    *,
    snapshots: int = 100,
    seed: int = 0,
    parameters: Mapping[str, Any] | None = None,
    **options: Any,
) -> Model:
    """Fit a method on simulated rumors. Pass the model to `locate` as `weights`, or `save` it.

    The keywords are those of `simulate`, and the method's own parameters, such as `steps`.
    Where both have a name, it describes the simulated rumors, and `parameters` holds the method's.
    `model` goes to each that knows its value. `method` may be a detector, with its parameters
    already set; a copy of it is trained.
    """
    detector = deepcopy(method) if isinstance(method, Detector) else None
    facts = find_method(method) if isinstance(method, str) else describe(type(method))
    name = method if isinstance(method, str) else facts.label
    reading = {name: options.pop(name) for name in GRAPH_READING if name in options}
    rumors = {name: options.pop(name) for name in _RUMOR_OPTIONS if name in options}
    if "model" in facts.parameters and rumors.get("model") in facts.parameters["model"].choices:
        simulated = rumors["model"] in SPREAD_MODELS
        options["model"] = rumors["model"] if simulated else rumors.pop("model")
    kind, given = Rumors(**rumors), {**options, **(parameters or {})}
    if detector is not None and given:
        raise GinsdError(f"{', '.join(given)} cannot be set: the detector has its own settings")
    parameters = method_parameters(name, given) if detector is None else parameters_of(detector)
    if facts.is_network:
        require_backend(name)
    if facts.times == "needs" and not kind.times:
        raise GinsdError(f"{name} needs times, so it cannot be trained without them")
    network = kind.setting(graph, **reading)
    most = most_snapshots(network.n_nodes)
    if not 5 <= snapshots <= most:
        raise GinsdError(f"snapshots must be from 5 to {most:,} on this graph, not {snapshots:,}")
    numbers = tqdm(range(snapshots), "simulating", unit="rumor", disable=None, leave=False)
    examples = [kind.draw(network, named_rng(seed, "train", number)) for number in numbers]
    training, validation, test = ([examples[i] for i in part] for part in split_cascades(snapshots))
    log.info(f"Training {name} on {len(training) + len(validation)} simulated rumors.")
    settings = {**asdict(kind), "seed": seed}
    rng = named_rng(seed, "train", name)
    model = fit_model(
        name, facts.import_path, parameters, training, validation, rng, settings, detector
    )
    f_score = _f_score(model, test, own_rule=facts.declaration.probabilities)
    log.info(
        f"On {len(test)} further rumors its F-score is {f_score:.2f} "
        "(1 is perfect). Expect less on rumors unlike the simulated ones."
    )
    return model


def _f_score(model: Model, test: list[Example], own_rule: bool) -> float:
    predictions = checked_predictions(model.detector, [example.observation for example in test])
    scores = []
    for prediction, example in zip(predictions, test, strict=True):
        named = prediction.sources if own_rule else prediction.scores > model.threshold
        seen, truth = example.observation, example.truth
        scores.append(decision_metrics(named, truth.sources, seen.incomplete)["f_score"])
    return float(np.mean(scores))


def _table(seen: Observation, with_times: bool) -> pd.DataFrame:
    names, states = all_names(seen.graph), seen.states
    words = np.select([states == HEARD, states == NOT_HEARD], ["yes", "no"], "?")
    if seen.recovered is not None:
        words = np.where(seen.recovered, "recovered", words)
    table = pd.DataFrame({"node": pd.Series(names).infer_objects(), "state": words})
    if with_times:
        table["time"] = pd.Series(seen.times).convert_dtypes()  # steps stay whole numbers
    if seen.parents is not None:
        tellers = np.where(seen.parents == NO_PARENT, None, names[seen.parents])
        table["parent"] = pd.Series(tellers, dtype=object)
    return table
