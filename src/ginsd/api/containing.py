"""Whom should we tell the truth first?"""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ginsd.api.inputs import (
    GraphLike,
    Nodes,
    ObservationsLike,
    Reading,
    as_graph,
    as_nodes,
    as_observation,
    method_parameters,
    without_probabilities,
)
from ginsd.containment.campaigns import Model
from ginsd.containment.plan import Campaigns, Plan, Start, check_budget, plan_containment
from ginsd.detection.posterior.detector import Posterior
from ginsd.detection.posterior.draws import Draws
from ginsd.errors import GinsdError
from ginsd.io.results import PLOT_SUFFIXES, check_suffix
from ginsd.observation import Observation
from ginsd.seeds import named_rng

log = logging.getLogger(__name__)

ASSUMED_P = 0.1


def contain(
    graph: GraphLike,
    observations: ObservationsLike | None = None,
    k: int = 10,
    *,
    source: Nodes | None = None,
    delay: int | None = None,
    p: float | None = None,
    p_limiting: float | None = None,
    model: Model | None = None,
    exclude: Nodes | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    threads: int | None = None,
    plot: str | Path | None = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Choose up to `k` nodes to tell: `rank`, `node`, `saved`, `saved_low`, `saved_high`.

    Give `observations`, or else the rumor's `source` (one node or several) and the `delay`, in
    steps, until it is noticed. `saved` is cumulative, with its 95% interval. `p` is the rumor's
    chance to cross an edge: by default the graph's own, else inferred from the observations, else
    0.1. The truth spreads as readily ("coicm"), unless `p_limiting` gives it a chance of its own
    ("mcicm"); at 0, those told only block the rumor. `exclude` holds nodes that cannot be told.
    `settings` go to the posterior. `plot` is a file in which to draw the curve of people saved.
    """
    if (observations is None) == (source is None):
        raise GinsdError("give either observations, or a source and a delay (--source, --delay)")
    if delay is not None and source is None:
        raise GinsdError("a delay goes with a source: observations show how far the rumor has come")
    if source is not None and reading.get("now") is not None:
        raise GinsdError("now goes with observations: for a source, give the delay (--delay)")
    if source is not None and settings:
        raise GinsdError("settings (--set) are the posterior's, so they go with observations")
    check_budget(k)
    if plot is not None:
        check_suffix(plot, PLOT_SUFFIXES)
    model = model or ("coicm" if p_limiting is None else "mcicm")
    campaigns = Campaigns(model, p, 1.0 if p_limiting is None else p_limiting)
    network = as_graph(graph, **reading)
    seen = None if observations is None else as_observation(observations, network, **reading)
    network = network if seen is None else seen.graph
    if p is not None:
        network = without_probabilities(network)
    excluded = [] if exclude is None else as_nodes(network, exclude)

    if seen is None:
        start, now = Start.from_sources(network, as_nodes(network, source), delay or 0), None
        log.info(f"The truth sets out after step {start.delay} of the rumor; --delay sets it.")
        if p is None and network.probabilities is None:
            p = ASSUMED_P
            log.warning(f"Assumed a chance of {p} that a node tells a neighbour; --p sets it.")
            campaigns = replace(campaigns, p=p)
    else:
        draws = _draw(replace(seen, graph=network), settings or {}, p=p, seed=seed, threads=threads)
        start, now = Start.from_draws(draws.spent, draws.p), _now(draws, seen)
        _explain_draws(draws, seen)
        if p is None and draws.p is not None:
            p = float(draws.p.mean())
    log.info(_how_the_truth_spreads(campaigns))
    rng = named_rng(seed, "contain")
    plan = plan_containment(network, campaigns, start, k, rng, exclude=excluded, threads=threads)

    table = pd.DataFrame(
        {
            "rank": np.arange(1, len(plan.seeds) + 1),
            "node": pd.Series(network.name_of(plan.seeds)).infer_objects(),
            "saved": plan.saved.round(3),
            "saved_low": plan.saved_low.round(3),
            "saved_high": plan.saved_high.round(3),
        }
    )
    table.attrs = {
        "p": p,
        "now": now,
        "at_risk": plan.at_risk,
        "at_risk_low": plan.at_risk_low,
        "at_risk_high": plan.at_risk_high,
        "certified_ratio": plan.certified_ratio,
    }
    _explain(plan)
    if plot is not None:
        from ginsd.plots.plan import plot_plan

        plot_plan(table, plot)
    return table


def _draw(seen: Observation, settings: Mapping[str, Any], **own: Any) -> Draws:
    for name in sorted(own.keys() & settings.keys()):
        raise GinsdError(f"{name} has an option of its own (--{name}), so it is not a setting here")
    posterior = Posterior(**method_parameters("posterior", {**settings, **own}))
    return posterior.draw(posterior.admit(seen), seed=own["seed"])


def _now(draws: Draws, seen: Observation) -> Any:
    """Like the user's times, but with the time of day. None if there are no times."""
    if np.isnan(draws.now).any():
        return None
    now = np.median(draws.now) if seen.end is None else seen.end
    return replace(seen.timeline, whole_days=False).moments([now]).tolist()[0]


def _explain_draws(draws: Draws, seen: Observation) -> None:
    for note in draws.notes:
        log.info(note)
    for warning in draws.warnings:
        log.warning(warning)
    heard = np.mean(np.sum(~np.isnan(draws.spent), axis=1))
    log.info(f"Counting the gaps, about {heard:,.0f} have heard.")
    if np.isnan(draws.now).any():
        return
    if seen.end is not None:
        log.info(f"Now is {seen.timeline.moment(seen.end)}.")
        return
    moments = np.quantile(draws.now, [0.05, 0.5, 0.95]).tolist()
    early, middle, late = map(seen.timeline.moment, moments)
    if early == late:
        log.warning(f"Took now to be {middle}; --now sets it.")
        return
    lagging = ", and any time after it to be a late record" * bool((seen.times > moments[1]).any())
    log.warning(f"Took now to be about {middle} (from {early} to {late}){lagging}. --now sets it.")


def _how_the_truth_spreads(campaigns: Campaigns) -> str:
    if campaigns.model == "coicm":
        return (
            "Assumed that the truth spreads as readily as the rumor (coicm); --p-limiting gives "
            "it a chance of its own."
        )
    if campaigns.blocking:
        return "Assumed that those told pass the truth to nobody, and only block the rumor (mcicm)."
    return (
        "Assumed that whoever holds the truth passes it to each neighbour with a chance of "
        f"{campaigns.p_limiting:g} (mcicm)."
    )


def _explain(plan: Plan) -> None:
    for note in plan.notes:
        log.warning(note)
    if plan.at_risk:
        log.info(
            f"Unchecked, the rumor reaches about {plan.at_risk:,.1f} more: from "
            f"{plan.at_risk_low:,.0f} to {plan.at_risk_high:,.0f}, nine times in ten."
        )
    if not len(plan.seeds):
        return
    saved, who = plan.saved[-1], "this node" if len(plan.seeds) == 1 else f"these {len(plan.seeds)}"
    log.info(f"Telling {who} saves about {saved:,.1f} ({saved / plan.at_risk:.0%}).")
    if plan.certified_ratio is not None:
        log.info(
            f"That is at least {plan.certified_ratio:.0%} of what the best choice would save, "
            f"with {plan.confidence:.0%} confidence."
        )
    log.info(
        "Columns: saved is how many are spared, on average, by telling this node and those above "
        f"it; low and high are the 95% interval of that average, from {plan.simulations:,} "
        "simulations."
    )
