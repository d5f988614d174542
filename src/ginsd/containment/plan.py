"""Whom to tell the truth first: the entry point.

start = Start.from_sources(graph, [0], delay=2)  # or .from_state, .from_draws, ...
plan = plan_containment(graph, Campaigns("mcicm", p=0.1), start, k=10, rng=rng)
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from tqdm import tqdm

from ginsd.containment.blocking import blocking_greedy
from ginsd.containment.campaigns import Campaigns, Start
from ginsd.containment.certificate import GREEDY_RATIO, certify
from ginsd.containment.contest import Contest
from ginsd.containment.evaluation import FEWEST_WORLDS, affordable_worlds, estimate, evaluate
from ginsd.containment.kernels import LANES
from ginsd.containment.monte_carlo import monte_carlo_greedy, shortlist
from ginsd.containment.reverse_greedy import reverse_greedy
from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.progress import progress_bar

__all__ = ["Campaigns", "Plan", "Start", "check_budget", "plan_containment", "select_seeds"]

MAX_SEEDS = 1000
_EFFORTS = (1.0, 4.0)
_GREEDY_WORK = 1.5e9  # for Monte Carlo greedy to try 64 candidates in each of its rounds
_TYPICAL_WORK = 3e9  # of a plan that takes long enough to show a bar


@dataclass(frozen=True, eq=False)
class Plan:
    seeds: np.ndarray  # node numbers, best first; fewer than k if more would save nobody
    saved: np.ndarray  # the expected number that the first 1, 2, ... seeds save
    saved_low: np.ndarray  # its 95% interval, which takes in how far the draws differ
    saved_high: np.ndarray
    at_risk: float  # how many more the rumor is expected to reach if nothing is done
    at_risk_low: float  # a 90% range for how many it does reach
    at_risk_high: float
    simulations: int  # how many fresh simulations these figures come from
    certified_ratio: float | None  # the seeds save at least this share of what the best k would
    confidence: float  # the chance that this ratio holds
    notes: tuple[str, ...]  # sentences for the user


def plan_containment(
    graph: Graph,
    campaigns: Campaigns,
    start: Start,
    k: int,
    rng: np.random.Generator,
    *,
    epsilon: float = 0.1,
    confidence: float = 0.99,
    simulations: int | None = None,
    exclude: ArrayLike = (),
    threads: int | None = None,
) -> Plan:
    """Choose up to k seeds for the truth, none from `exclude`, and measure what they save.

    Where the model allows a guarantee, sampling goes on until a ratio of 1 - 1/e - `epsilon` is
    certified or a limit on the work is met.
    """
    check_budget(k)
    _check(epsilon, confidence, simulations)
    choosing, measuring = (
        Contest(graph, campaigns, half, exclude=exclude, threads=threads) for half in start.halves()
    )
    if not (choosing.exposed.any() or measuring.exposed.any()):
        note = "The rumor cannot reach anybody new, so no seed would save anybody."
        if start.taken.all():
            note = (
                "The graph holds nobody who has not heard, so there is nobody to save. Add the "
                "people whom the rumor has not reached, with their edges."
            )
        none = np.zeros(0)
        return Plan(np.zeros(0, int), none, none, none, 0.0, 0.0, 0.0, 0, None, confidence, (note,))
    choosing_rng, measuring_rng = rng.spawn(2)
    target, ratio = GREEDY_RATIO - epsilon, None
    with progress_bar("Planning", 1) as bar:
        choosing.workers.on_work = measuring.workers.on_work = partial(_advance, bar)
        if campaigns.submodular:
            seeds, ratio = _certified_seeds(
                choosing, measuring, k, choosing_rng, target, 1 - confidence
            )
        else:
            seeds = select_seeds(choosing, k, choosing_rng)
        outcomes = evaluate(measuring, seeds, measuring_rng, simulations)
    if not outcomes.at_risk.any():
        seeds, ratio = [], None
    saved = estimate(outcomes.saved[..., : len(seeds)])
    at_risk = float(outcomes.at_risk.mean())
    low, high = np.quantile(outcomes.at_risk, [0.05, 0.95], method="inverted_cdf").tolist()
    all_saved = bool(seeds) and np.array_equal(outcomes.saved[..., -1], outcomes.at_risk)
    notes = (
        *_on_the_number(k, saved.mean, at_risk, all_saved, excluding=bool(np.size(exclude))),
        *(_on_the_guarantee(campaigns, ratio, target) if seeds else ()),
    )
    return Plan(
        seeds=np.array(seeds, int),
        saved=saved.mean,
        saved_low=np.maximum(saved.low, 0),
        saved_high=saved.high,
        at_risk=at_risk,
        at_risk_low=float(low),
        at_risk_high=float(high),
        simulations=outcomes.at_risk.size,
        certified_ratio=ratio,
        confidence=confidence,
        notes=notes,
    )


def select_seeds(
    contest: Contest, k: int, rng: np.random.Generator, effort: float = 1.0
) -> list[int]:
    """The default selector for the contest's model, with no certificate and no evaluation."""
    if contest.campaigns.submodular:
        return reverse_greedy(contest, k, rng, effort)
    if contest.campaigns.blocking:
        return blocking_greedy(contest, k, rng, effort)
    candidates = shortlist(contest, max(2 * LANES, 3 * k), rng)
    singles = [[node] for node in candidates[:LANES].tolist()]
    work = _GREEDY_WORK * effort / max(k, 10)
    worlds = affordable_worlds(contest, singles, rng, work, fewest=FEWEST_WORLDS // 2)
    if len(worlds) < FEWEST_WORLDS:  # each simulation is dear, so try fewer nodes as well
        candidates = candidates[: max(LANES, 2 * k)]
    return monte_carlo_greedy(contest, k, worlds, candidates)


def _certified_seeds(
    choosing: Contest,
    measuring: Contest,
    k: int,
    rng: np.random.Generator,
    target: float,
    failure: float,
) -> tuple[list[int], float | None]:
    for effort in _EFFORTS:
        seeds = select_seeds(choosing, k, rng, effort)
        if not (seeds and measuring.exposed.any()):
            return seeds, None
        proof = certify(measuring, seeds, k, rng, target, failure / len(_EFFORTS))
        if proof is None:
            return seeds, None
        # Choosing again helps only if the seeds fall short, not if the proof lacks samples.
        ratio, estimated = proof
        if ratio >= target or estimated >= GREEDY_RATIO:
            break
    return seeds, ratio


def _advance(bar: tqdm, work: int) -> None:
    """The whole work is not known beforehand, so each piece fills a share of what is left."""
    bar.update((1 - bar.n) * -math.expm1(-work / _TYPICAL_WORK))


def _on_the_number(
    k: int, saved: np.ndarray, at_risk: float, all_saved: bool, *, excluding: bool
) -> Iterator[str]:
    chosen = "1 seed" if len(saved) == 1 else f"{len(saved)} seeds"
    if not at_risk:
        yield "In the simulations the rumor dies out by itself, so no seed would save anybody."
    elif not len(saved):
        who = "No node that is not excluded" if excluding else "No seed"
        yield f"{who} would save anybody in the simulations."
    elif all_saved:
        yield (
            f"With {chosen} the rumor reached nobody new in any simulation: more seeds would "
            "save nobody."
        )
    elif len(saved) < k:
        yield (
            f"Stopped at {chosen}: more seeds would save nobody in the simulations that chose "
            f"them, and at most about {at_risk - saved[-1]:.2g} on average."
        )


def _on_the_guarantee(campaigns: Campaigns, ratio: float | None, target: float) -> Iterator[str]:
    if not campaigns.submodular:
        yield (
            "With p_limiting below 1 no method has a guarantee, so the seeds come from greedy on "
            "simulations and have no certified ratio."
        )
    elif ratio is None:
        yield (
            "The seeds have no certified ratio: a saving that is so small beside the graph would "
            "take too many samples to prove."
        )
    elif ratio < target:
        yield (
            f"Sampling met its limit with a certified ratio of {ratio:.2f}, short of "
            f"{target:.2f}: a saving that is small beside the graph takes many samples to prove."
        )


def check_budget(k: int) -> None:
    if not (isinstance(k, Integral) and 1 <= k <= MAX_SEEDS):
        raise GinsdError(f"k must be a whole number of seeds from 1 to {MAX_SEEDS}, not {k}")


def _check(epsilon: float, confidence: float, simulations: int | None) -> None:
    if not 0 < epsilon < GREEDY_RATIO:
        raise GinsdError(f"epsilon must be above 0 and below {GREEDY_RATIO:.3f}, not {epsilon}")
    if not 0 < confidence < 1:
        raise GinsdError(f"confidence must be above 0 and below 1, not {confidence}")
    if simulations is not None and simulations < 2:
        raise GinsdError(f"an interval needs at least 2 simulations, not {simulations}")
