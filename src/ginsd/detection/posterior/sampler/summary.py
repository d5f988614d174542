"""From the chains' tallies and draws to an answer."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from ginsd.detection.posterior.answer import LEVELS, Estimate, Story, likeliest_tellers
from ginsd.detection.posterior.sampler.agreement import AGREEMENT
from ginsd.detection.posterior.sampler.chain import Tally
from ginsd.detection.posterior.sampler.problem import Problem
from ginsd.detection.posterior.sampler.run import Run
from ginsd.detection.posterior.sampler.smoothing import smooth_first
from ginsd.detection.posterior.sampler.state import LAG, ODDS, RECOVERY, SCALE, SHAPE
from ginsd.errors import GinsdError
from ginsd.observation import NO_PARENT

_FUTURES = 600  # draws that are handed on, at most
_QUANTILES = (np.arange(32) + 0.5) / 32  # over which a law is averaged


@dataclass(frozen=True, eq=False)
class Sampled:
    problem: Problem
    run: Run
    per_arc: bool  # whether the graph has probabilities of its own

    def __post_init__(self) -> None:
        if not any(tally.counts[1] for tally in self._tallies):
            count = self.problem.setting.n_sources
            raise GinsdError(
                f"no history with exactly {count} source{'s' * (count > 1)} was found to fit the "
                "evidence. Leave `sources` out, and their number is inferred."
            )

    def estimate(self) -> Estimate:
        draws, rates = self._kept("draws"), self._kept("draws")["rates"]
        first, source = self._first_and_source()
        median_delay = rates[:, SCALE] * np.log(2) ** (1 / rates[:, SHAPE])
        p = float(np.median(self._p))
        if self.problem.setting.retries:
            median_delay = np.log(0.5) / np.log1p(-max(p, 1e-9))
        delay = float(np.median(median_delay))
        return Estimate(
            source=self._whole(source, 0),
            first=self._whole(first, 0),
            method="sampling",
            sweeps=self.run.sweeps,
            converged=self.run.r_hat <= AGREEMENT,
            p=None if self.per_arc else p,
            median_delay=float(np.ceil(delay)) if self.problem.clock.stepwise else delay,
            lag=float(np.median(rates[:, LAG])),
            unexplained=float(draws["unexplained"].mean()),
            start=np.quantile(draws["start"], LEVELS, method="nearest"),
            now=float(np.quantile(draws["now"], 0.5, method="nearest")),
            r_hat=self.run.r_hat if np.isfinite(self.run.r_hat) else None,
        )

    def story(self) -> Story:
        times, members, skeleton = self._kept("times"), self.problem.members, self.problem.skeleton
        if not self.problem.clock.dated:
            times -= self._kept("draws")["start"][:, None]
        times.sort(axis=0)
        count = np.isfinite(times).sum(axis=0)
        places = np.minimum(LEVELS[:, None] * count, np.maximum(count - 1, 0)).astype(np.int64)
        chances = self._total("tellers") / len(times)
        heard = count / len(times)
        teller, chance = likeliest_tellers(skeleton.indptr, skeleton.indices, chances, heard)
        return Story(
            self._whole(heard, 0),
            self._whole(np.take_along_axis(times, places, 0).T.astype(np.float64), np.nan),
            self._whole(np.where(teller == NO_PARENT, NO_PARENT, members[teller]), NO_PARENT),
            self._whole(chance, np.nan),
        )

    def states(self) -> np.ndarray:
        """Each node's chances of [not heard, heard earlier, newly heard]."""
        times = self._kept("times")
        newly = times == self._now[:, None]
        if not self.problem.clock.stepwise:  # there is no last step, so a turn runs out by degrees
            newly = np.nan_to_num(1 - self._spent()[0])
        heard, newly = (self._whole(part.mean(axis=0), 0) for part in (np.isfinite(times), newly))
        return np.column_stack([1 - heard, heard - newly, newly])

    def future(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """`spent`, `p` and `now`, as in `Draws`."""
        spent, p = self._spent()
        chosen = slice(None, None, -(-len(p) // _FUTURES))
        whole = np.ascontiguousarray(self._whole(spent[chosen].T, np.nan).T)
        return whole, p[chosen], self._now[chosen]

    def _spent(self) -> tuple[np.ndarray, np.ndarray]:
        times, rates, p = self._kept("times"), self._kept("draws")["rates"], self._p.copy()
        spent = np.full(times.shape, np.nan, np.float32)
        for k, recovered in enumerate(self._kept("recovered")):
            heard, (scale, shape, recovery) = (
                np.isfinite(times[k]),
                rates[k, [SCALE, SHAPE, RECOVERY]],
            )
            waited = np.maximum(self._now[k] - times[k, heard], 0)
            hazard = np.minimum(waited / scale, 1e6) ** shape
            spent[k, heard] = -np.expm1(-hazard)
            if self.problem.setting.retries:  # every arc fires in the end
                spent[k, heard], p[k] = 0, 1
            elif recovery:
                # An arc must now also fire before its tail recovers. Take the p and F that say so.
                so_far = np.append(0, hazard)[:, None]
                waits = (so_far - np.log(_QUANTILES)) ** (1 / shape) - so_far ** (1 / shape)
                in_time = np.exp(-recovery * scale * np.maximum(waits, 0)).mean(axis=1)
                live = p[k] * np.exp(-hazard)
                left = in_time[1:] * live / (1 - p[k] + live) * ~recovered[heard]
                p[k] *= in_time[0]
                spent[k, heard] = np.clip((p[k] - left) / (p[k] * (1 - left) + 1e-300), 0, 1)
        return spent, p

    def _first_and_source(self) -> tuple[np.ndarray, np.ndarray]:
        first, source = (
            np.array([sum(getattr(tally, field) for tally in own) for own in self.run.tallies])
            / self._total("counts")[0]
            for field in ("first", "source")
        )
        heard = np.isfinite(self._kept("times")).mean(axis=0)
        possible = heard * (self.problem.nodes["parent"] == NO_PARENT) + first.any(axis=0) * 1e-9
        smooth = smooth_first(first, source, possible, self.problem.skeleton)
        # Whoever is first is a source.
        return smooth, np.clip(source.sum(axis=0) - first.sum(axis=0) + smooth, smooth, 1)

    @cached_property
    def _tallies(self) -> list[Tally]:
        return [tally for own in self.run.tallies for tally in own]

    @cached_property
    def _now(self) -> np.ndarray:
        return self._kept("draws")["now"]

    @cached_property
    def _p(self) -> np.ndarray:
        odds = self._kept("draws")["rates"][:, ODDS]
        return odds / (1 + odds)

    def _total(self, field: str) -> np.ndarray:
        return reduce(np.add, (getattr(tally, field) for tally in self._tallies))

    def _kept(self, field: str) -> np.ndarray:
        return np.concatenate([getattr(tally, field)[: tally.counts[1]] for tally in self._tallies])

    def _whole(self, values: np.ndarray, rest: float) -> np.ndarray:
        """From the sampler's nodes to all of the graph's."""
        whole = np.full((int(self.problem.setting.n_nodes), *values.shape[1:]), rest, values.dtype)
        whole[self.problem.members] = values
        return whole
