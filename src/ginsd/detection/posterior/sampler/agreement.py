"""Whether chains agree: Gelman and Rubin's R-hat, over the halves of each.

The effective sample size is about the number of halves over R² - 1.
"""

import numpy as np

from ginsd.detection.posterior.sampler.chain import Tally
from ginsd.detection.posterior.sampler.state import LAG, ODDS, SCALE

AGREEMENT = 1.1  # the R-hat up to which they do
_LEAST_VARIANCE = 0.1  # a sure answer has none to compare with


def answer_r_hat(tallies: list[list[Tally]]) -> float:
    """The worse of who is first and who is a source, with the variances of all nodes pooled."""
    halves = _halves(tallies)
    counts = np.array([[sum(tally.counts[0] for tally in half)] for half in halves])
    if not counts.all():
        return np.inf
    ratios = []
    for field in ("first", "source"):
        means = np.array([sum(getattr(tally, field) for tally in half) for half in halves]) / counts
        within = np.sum(means * (1 - means)) / len(halves) + _LEAST_VARIANCE
        ratios.append(means.var(axis=0, ddof=1).sum() / within)
    return float(np.sqrt(1 + max(ratios)))


def rates_r_hat(tallies: list[list[Tally]]) -> float:
    """The worst of p, the delay and the lag. The answer can stand still while these drift."""
    means, variances = [], []
    for half in _halves(tallies):
        rates = np.concatenate([tally.draws["rates"][: tally.counts[1]] for tally in half])
        if not len(rates):
            return np.inf
        # A lag matters only beside the delay.
        logs = np.log1p([rates[:, ODDS], rates[:, SCALE], rates[:, LAG] / rates[:, SCALE]])
        means.append(logs.mean(axis=1))
        variances.append(logs.var(axis=1))
    ratios = np.var(means, axis=0, ddof=1) / (np.mean(variances, axis=0) + 1e-12)
    return float(np.sqrt(1 + ratios.max()))


def _halves(tallies: list[list[Tally]]) -> list[list[Tally]]:
    return [half for own in tallies for half in (own[: len(own) // 2], own[len(own) // 2 :])]
