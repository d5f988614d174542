"""Greedy on reverse samples (Simpson, Srinivasan and Thomo, ICDT 2020)."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ginsd.containment.contest import Contest, draw_worlds
from ginsd.containment.coverage import Samples
from ginsd.containment.evaluation import PILOT_WORLDS, effective_count
from ginsd.containment.kernels import LANES

# A pool doubles until the saving is known this closely, or it meets a limit. All scale with effort.
RELATIVE_ERROR = 0.007
MAX_WORLDS = 2**17
MAX_WORK, MAX_ENTRIES = 1.5e9, 16e6  # a few seconds, and 200 MB

# Once seeds cover most targets, the few left over say little about the next seed.
_REDRAW_AT = 0.8
_MIN_RUMORS, _FEW_WORLDS = 200, 32
_NEARLY_FULL = 0.9


class Cover(NamedTuple):
    seeds: list[int]
    saved: np.ndarray  # in each world, with the seeds chosen before the pool was drawn


class Limits(NamedTuple):
    work: float
    entries: float
    worlds: float


def reverse_greedy(
    contest: Contest, k: int, rng: np.random.Generator, effort: float = 1.0
) -> list[int]:
    """Up to k seeds, best first: fewer if a new pool of samples holds nobody left to save."""
    seeds: list[int] = []
    for turn in range(1, k + 1):
        # Each pool has far fewer left to save than the one before, so it gets less work.
        limits = Limits(MAX_WORK * effort / turn, MAX_ENTRIES * max(effort, 1), MAX_WORLDS * effort)
        more = _next_seeds(contest, seeds, k - len(seeds), rng, effort, limits)
        seeds += more
        if not more or len(seeds) == k:
            break
    return seeds


def greedy_cover(
    pool: Sequence[Samples], eligible: np.ndarray, k: int, enough: float = 1.0
) -> Cover:
    """Greedy maximum coverage, until k are chosen or the share `enough` is covered."""
    gains = np.where(eligible, 0, -np.inf)
    covered = [samples.no_targets() for samples in pool]
    for samples, targets in zip(pool, covered, strict=True):
        samples.add_gains(gains, ~targets)
    wanted = enough * sum(samples.unsaved.sum() for samples in pool)
    seeds: list[int] = []
    while len(seeds) < k and wanted > 0 and gains.max() > 0:
        seeds.append(int(gains.argmax()))
        wanted -= gains[seeds[-1]]
        for samples, targets in zip(pool, covered, strict=True):
            new = samples.saved_by(seeds[-1]) & ~targets
            samples.add_gains(gains, new, sign=-1)
            targets |= new
    saved = [s.saved + s.worth(targets) for s, targets in zip(pool, covered, strict=True)]
    return Cover(seeds, np.concatenate(saved))


def growing_pool(
    contest: Contest, chosen: Sequence[int], rng: np.random.Generator, limits: Limits
) -> Iterator[list[Samples]]:
    """Samples of those whom `chosen` do not save, twice as many each time, up to the limits."""
    words = affordable_words(contest, chosen, rng)
    pool: list[Samples] = []
    before, count, n_worlds = contest.work, PILOT_WORLDS, 0
    while True:
        pool += contest.reverse_samples(chosen, draw_worlds(rng, count), words)
        n_worlds += count
        yield pool
        used = (contest.work - before, sum(len(samples.nodes) for samples in pool), n_worlds)
        fullness = max(np.divide(used, limits))
        if fullness > _NEARLY_FULL:
            return
        count = math.ceil(n_worlds * min(1, 1 / fullness - 1))


def affordable_words(contest: Contest, chosen: Sequence[int], rng: np.random.Generator) -> int:
    """How many words of targets a world should have, for the walks back to cost what it does.

    A rumor with a wide front is dear to run, and each of its targets is saved by only a few nodes.
    """
    worlds, before = draw_worlds(rng, PILOT_WORLDS // 2), contest.work
    contest.race([chosen], worlds)
    forwards = contest.work - before
    most = max(samples.unsaved.max() for samples in contest.reverse_samples(chosen, worlds))
    backwards = contest.work - before - 2 * forwards
    return 2 ** int(math.log2(max(1, min(forwards / max(backwards, 1), 2 * most / LANES))))


def _next_seeds(
    contest: Contest,
    chosen: list[int],
    k: int,
    rng: np.random.Generator,
    effort: float,
    limits: Limits,
) -> list[int]:
    for pool in growing_pool(contest, chosen, rng, limits):
        unsaved = np.concatenate([samples.unsaved for samples in pool])
        at_risk = unsaved + np.concatenate([samples.saved for samples in pool]).astype(float)
        # If hardly anybody is left to save, look longer before believing it.
        wanted = _MIN_RUMORS * (1 if np.count_nonzero(unsaved) >= _FEW_WORLDS else 4)
        seeds = None
        if effective_count(at_risk) >= wanted * effort:
            seeds, saved = greedy_cover(pool, contest.eligible, k, _REDRAW_AT)
            if saved.any() and _relative_error(saved, at_risk) ** 2 * effort <= RELATIVE_ERROR**2:
                break
    return greedy_cover(pool, contest.eligible, k, _REDRAW_AT).seeds if seeds is None else seeds


def _relative_error(saved: np.ndarray, at_risk: np.ndarray) -> float:
    """Of the share saved: whether the rumor takes off moves all seed sets alike."""
    return float(np.linalg.norm(saved - at_risk * saved.sum() / at_risk.sum()) / saved.sum())
