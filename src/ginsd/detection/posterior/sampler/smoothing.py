"""From the nodes that the chains had first to those that may have been.

A short run visits too few of them, and so would be too sure. The truth is like one more chain.
So the visits are blended with broader guesses, in the shares that best foretell each chain from
the others.
"""

import numpy as np

from ginsd.graph import Graph

_ROUNDS = 50  # of EM


def one_hop_on(weights: np.ndarray, skeleton: Graph) -> np.ndarray:
    """Each node shares its weight equally among its neighbours."""
    shares = weights / np.maximum(skeleton.degrees, 1)
    return np.bincount(skeleton.indices, shares[skeleton.tails], len(weights))


def smooth_first(
    first: np.ndarray, source: np.ndarray, possible: np.ndarray, skeleton: Graph
) -> np.ndarray:
    """`first` and `source` have a row for each chain. `possible` weighs who could be first."""

    def guesses(chains: np.ndarray) -> np.ndarray:
        visits = first[chains].sum(axis=0)
        nearby = one_hop_on(visits, skeleton) * possible
        rows = np.array([visits, source[chains].sum(axis=0), nearby, possible])
        return rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-300)

    chains = np.flatnonzero(first.any(axis=1))
    held_out = [(first[k], np.flatnonzero(first[k]), chains[chains != k]) for k in chains]
    foretold = np.hstack([guesses(rest)[:, visited] for _, visited, rest in held_out])
    weights = np.concatenate([own[visited] for own, visited, _ in held_out])
    shares = np.array([0.7, 0.1, 0.1, 0.1])
    for _ in range(_ROUNDS):
        shares *= foretold @ (weights / (shares @ foretold + 1e-300))
        shares /= shares.sum()
    # EM only creeps towards the visits alone, which are best where the chains agree.
    if weights @ np.log(foretold[0] / (shares @ foretold + 1e-300) + 1e-300) >= 0:
        shares = np.eye(len(shares))[0]
    blend = shares @ guesses(chains)
    return blend / blend.sum()
