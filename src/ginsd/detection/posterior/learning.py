"""What one observation cannot settle, learned from simulated rumors."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ginsd.observation import HEARD, NOT_HEARD, Example, Observation

_MAX_EXAMPLES = 64
_ENOUGH_ARCS = 1_000_000  # over all the examples that rates are fitted to


def learn(
    training: Sequence[Example],
    model: str,
    hazards_of: Callable[[Observation], np.ndarray | None],
) -> dict[str, np.ndarray]:
    """`hazards_of` estimates an arc's hazard at each delay from an observation with times, if
    that counts few enough steps."""
    examples = [training[k] for k in range(min(len(training), _MAX_EXAMPLES))]
    few = examples[: 1 + _ENOUGH_ARCS // (examples[0].observation.graph.n_arcs + 1)]
    learned = {
        "hiding": np.array([_hiding(examples)]),
        "source_share": np.array([np.mean([e.truth.sources.mean() for e in examples])]),
    }
    if not any(np.isfinite(example.observation.times).any() for example in examples):
        found = [(hazards_of(_complete(e)), int(e.truth.end)) for e in few]
        tables = [table[:end] for table, end in found if table is not None]
        if not tables:
            return learned
        hazards = [
            np.mean([table[delay] for table in tables if delay < len(table)])
            for delay in range(max(map(len, tables)))
        ]
        # The last hazard holds for all longer delays.
        learned["hazards"] = np.array(hazards if model == "si" else [*hazards, 0])
        learned["heard_shares"] = np.array([_heard_share(e.observation) for e in examples])
        learned["steps"] = np.array([max(e.truth.end, 1) for e in examples], np.int64)
    elif not examples[0].observation.exact_times:
        learned["time_noise"] = np.array([_time_noise(few)])
    return learned


def likely_steps(learned: Mapping[str, np.ndarray], observation: Observation) -> int:
    """The length of the training cascades that had spread about as far."""
    distances = np.abs(learned["heard_shares"] - _heard_share(observation))
    return int(np.bincount(learned["steps"], 1 / (distances + 0.02) ** 2).argmax())


def _heard_share(observation: Observation) -> float:
    return observation.heard.sum() / max(np.count_nonzero(~observation.incomplete), 1)


def _complete(example: Example) -> Observation:
    truth = example.truth
    return Observation(
        example.observation.graph,
        states=np.where(truth.infected, HEARD, NOT_HEARD).astype(np.int8),
        times=np.where(truth.infected, truth.times, np.nan).astype(np.float64),
        start=0.0,
        end=truth.end,
    )


def _hiding(examples: Sequence[Example]) -> float:
    """How many times likelier a source is to be incomplete than another node; 1 unless clear."""
    sources = sum(int(e.truth.sources.sum()) for e in examples)
    hidden = sum(int((e.truth.sources & e.observation.incomplete).sum()) for e in examples)
    others = np.mean([e.observation.incomplete[~e.truth.sources].mean() for e in examples])
    expected = sources * max(float(others), 1e-3)
    return (hidden + 0.5) / expected if abs(hidden - expected) > 4 * np.sqrt(expected) + 1 else 1.0


def _time_noise(examples: Sequence[Example]) -> float:
    """The likeliest deviation, given that errors pile up on the bounds of the cascade."""
    rows = []
    for example in examples:
        timed = np.isfinite(example.observation.times)
        seen = example.observation.times[timed]
        errors, piled = seen - example.truth.times[timed], (seen == 0) | (seen == example.truth.end)
        rows.append(np.column_stack([np.where(seen == 0, -errors, errors), piled]))
    cases, counts = np.unique(np.concatenate(rows), axis=0, return_counts=True)

    def fit(deviation: float) -> float:
        exactly, or_more = rounded_normal(cases[:, 0], deviation)
        return float(counts @ np.log(np.where(cases[:, 1], or_more, exactly) + 1e-300))

    return float(max(np.geomspace(0.1, 10, 81), key=fit))


def rounded_normal(errors: np.ndarray, deviation: float) -> tuple[np.ndarray, np.ndarray]:
    """The chance that a rounded normal error is each of `errors`, and that it is that or more."""
    tail = np.vectorize(lambda x: math.erfc(x / (deviation * math.sqrt(2))) / 2)
    return tail(np.abs(errors) - 0.5) - tail(np.abs(errors) + 0.5), tail(errors - 0.5)
