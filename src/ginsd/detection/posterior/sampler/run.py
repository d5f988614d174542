"""Several chains, in ever longer rounds, until they agree or the limit on work is met."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ginsd.detection.posterior.sampler import bare_sir
from ginsd.detection.posterior.sampler.agreement import AGREEMENT, answer_r_hat, rates_r_hat
from ginsd.detection.posterior.sampler.chain import Plan, Tally, run_round
from ginsd.detection.posterior.sampler.guesses import begin_chains
from ginsd.detection.posterior.sampler.problem import Problem
from ginsd.detection.posterior.sampler.rate_moves import list_moves
from ginsd.detection.posterior.sampler.smoothing import one_hop_on
from ginsd.observation import HEARD
from ginsd.progress import progress_bar, thread_count
from ginsd.seeds import named_rng

CHAINS = 4
# Work is counted, not timed, so that a slow machine gives the same answer. A unit is about 1 ns.
_LEAST_WORK, _WORK_PER_EDGE = 6e8, 12_000
_PERSISTENCE = 4  # times the least work, while the chains disagree
_GROWTH, _KEPT_ROUNDS = 1.3, 4  # so the first third of a run is its warm-up
_FEWEST_SWEEPS, _SWEEPS_TO_SETTLE = 24, 300
_MOST_DRAWS, _MOST_TIMES = 256, 1e6  # that a chain keeps of a round
_LEAST_BARE_WORK, _MOST_BARE_DRAWS = 6e7, 64  # in `bare_sir`, whose sweeps cost a tenth as much


@dataclass(frozen=True, eq=False)
class Run:
    tallies: list[list[Tally]]  # for each chain, of the rounds after its warm-up
    sweeps: int  # over all chains
    r_hat: float


def run_chains(
    problem: Problem, n_edges: int, tolerance: float, effort: float, seed: int, threads: int | None
) -> Run:
    rngs = named_rng(seed, "posterior").spawn(CHAINS)
    chains = begin_chains(problem, rngs)
    moves = [list_moves(problem.rates, problem.setting) for _ in chains]
    advance: Callable[..., object] = run_round
    least, length, most_draws = _LEAST_WORK, 1, _MOST_DRAWS
    if bare_sir.is_bare_sir(problem):
        advance, least, most_draws = bare_sir.run_round, _LEAST_BARE_WORK, _MOST_BARE_DRAWS
        # Its sweeps are so short that rounds of a few would be all overhead.
        length += min(int(effort * least / (16 * CHAINS * bare_sir.sweep_work(chains[0]))), 400)
    limit = effort * max(least, _WORK_PER_EDGE * n_edges)
    longest = effort * _LEAST_WORK * _PERSISTENCE
    most_draws = int(np.clip(_MOST_TIMES / len(problem.nodes), 1, most_draws))
    focused = int(np.clip(np.sum(problem.nodes["state"] == HEARD), 10, 100))
    rounds: deque[list[Tally]] = deque(maxlen=_KEPT_ROUNDS)
    focus, sweeps, work = _focus(problem, []), 0, 0
    # A caller that runs several problems on threads has a bar of its own.
    shown = threading.current_thread() is threading.main_thread()
    with (
        ThreadPoolExecutor(min(thread_count(threads), CHAINS)) as pool,
        progress_bar("sampling", limit, shown=shown) as bar,
    ):
        while True:
            plans = [
                Plan(
                    sweeps=length,
                    seed=int(rng.integers(2**32)),
                    rate_passes=1 if sweeps else 10,
                    adaptation=2 / (1 + sweeps) ** 0.5,
                    focused=focused,
                    focus=focus,
                    family_starts=problem.families[0],
                    family_members=problem.families[1],
                )
                for rng in rngs
            ]
            tallies = [Tally.empty(chain, min((length + 1) // 2, most_draws)) for chain in chains]
            list(pool.map(advance, chains, moves, plans, tallies))
            rounds.append(tallies)

            before, work = work, sum(int(chain.scalars["work"][0]) for chain in chains)
            sweeps += length
            by_chain = [list(own) for own in zip(*rounds, strict=True)]
            cost = (work - before) / length
            spent = sweeps >= _FEWEST_SWEEPS and work + cost * length / 2 > limit
            if spent or sweeps >= _SWEEPS_TO_SETTLE:
                agreement = answer_r_hat(by_chain)
                if spent and agreement > AGREEMENT and limit < longest:
                    bar.total = limit = min(2 * limit, longest)
                elif spent or (agreement <= 1 + tolerance and rates_r_hat(by_chain) <= AGREEMENT):
                    return Run(by_chain, sweeps * CHAINS, agreement)
            bar.update(min(work, limit) - bar.n)
            affordable = int((limit - work) / cost)
            focus = _focus(problem, tallies)
            length = min(int(length * _GROWTH) + 1, max(affordable, _FEWEST_SWEEPS - sweeps, 1))


def _focus(problem: Problem, tallies: list[Tally]) -> np.ndarray:
    """The early hearers decide the answer: the likely sources, and those within two hops."""
    skeleton, n = problem.skeleton, len(problem.nodes)
    heard = (problem.nodes["state"] == HEARD) + 1 / n
    weights = near = 0.1 * heard / heard.sum()
    for field in ("first", "source"):
        total = sum((getattr(tally, field) for tally in tallies), np.zeros(n))
        near = near + total / max(total.sum(), 1)
    for _ in range(2):
        weights = weights + near
        near = one_hop_on(near, skeleton)
    cumulative = np.cumsum(weights + near)
    return cumulative / cumulative[-1]
