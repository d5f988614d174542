"""What a chain holds: the evidence, a time for each node, the rates, and room to work."""

from typing import NamedTuple

import numpy as np

from ginsd.detection.posterior.sampler.compiled import kernel
from ginsd.detection.posterior.sampler.laws import Background, Lag, Telling

# Places in the vector of rates. Each is positive, with a prior on its logarithm: normal, or
# if `heavy` Student's. A deviation of 0 means that the rate is given.
RATES = ("odds", "scale", "shape", "closure", "missing", "sources", "decay", "lag", "recovery")
ODDS, SCALE, SHAPE, CLOSURE, MISSING, SOURCES, DECAY, LAG, RECOVERY = range(len(RATES))
RATE = np.dtype(
    [("value", "f8"), ("centre", "f8"), ("deviation", "f8"), ("heavy", "i8"), ("before", "f8")]
)

NODE = np.dtype(
    [
        ("time", "f8"),  # when it heard, or NEVER
        ("recovery", "f8"),  # when it stopped telling, or NEVER
        ("hazard", "f8"),  # at its time: the sum over its arcs,
        ("from_parent", "f8"),  # the named parent's part of that,
        ("background", "f8"),  # and from outside and along missing edges
        ("parent", "i4"),
        ("heard_neighbours", "i4"),
        ("exposure", "f8"),  # the integral of the background up to its time
        ("low", "f8"),  # if `timed`, the range that its record stands for
        ("high", "f8"),  # if not, it heard before this
        ("first_link", "i4"),
        ("end_link", "i4"),
        ("refusals", "i4"),  # neighbours that have no link, as they are seen not to have heard
        ("state", "i1"),
        ("timed", "?"),
        ("recovered", "?"),
    ],
    align=True,
)
LINK = np.dtype([("other", "u4"), ("inward", "f4"), ("outward", "f4")])  # the arcs' strengths

# An arc that waited for its head to hear; with no head, `count` arcs that wait still.
WAIT = np.dtype(
    [("waited", "f8"), ("strength", "f4"), ("count", "i4"), ("teller", "i4"), ("head", "i4")]
)

SCALARS = np.dtype(
    [
        ("start", "f8"),  # the earliest time of all
        ("now", "f8"),
        ("at_start", "i8"),  # how many nodes have that time
        ("n_heard", "i8"),  # the length of `Chain.heard`
        ("n_waits", "i8"),
        ("tabulated", "f8"),  # the shape that the table holds
        ("work", "i8"),
        # Parts of the log density, kept so that a move need compute only those that it changes.
        ("arcs", "f8"),
        ("background", "f8"),
        ("records", "f8"),
        # The move that was last weighed.
        ("new_hazard", "f8"),
        ("new_from_parent", "f8"),
        ("new_background", "f8"),
        ("new_exposure", "f8"),
        ("new_start", "f8"),
    ]
)


class Setting(NamedTuple):
    """What is the same in every chain and draw."""

    n_nodes: float  # in the whole graph
    step: float
    retries: bool
    time_noise: float
    start_known: bool
    now_known: bool
    first_record: float  # these three set the priors of the start and of now
    last_record: float
    span: float
    earliest_now: float  # records may lag past now, but not most of them
    contacts: float  # how many hear along missing edges for each unit of α
    has_unit: bool  # whether there are two times to compare
    n_sources: int  # 0 if that is not known
    log_hiding: float  # of the factor by which a source is likelier to be of unknown state


class Chain(NamedTuple):
    setting: Setting
    nodes: np.ndarray  # of NODE
    links: np.ndarray  # of LINK
    curve: np.ndarray  # of KNOT
    rates: np.ndarray  # of RATE
    table: np.ndarray  # of CELL
    scalars: np.ndarray  # one of SCALARS
    heard: np.ndarray  # the nodes that have heard
    waits: np.ndarray  # of WAIT
    changes: np.ndarray  # in the neighbours' hazards, by the move that was last weighed


@kernel
def telling_law(chain: Chain) -> Telling:
    rates, setting = chain.rates, chain.setting
    p, rate = rates[ODDS].value / (1 + rates[ODDS].value), 1 / rates[SCALE].value
    return Telling(p, rates[CLOSURE].value, rate, chain.table, setting.step, setting.retries)


@kernel
def lag_law(chain: Chain) -> Lag:
    return Lag(chain.rates[LAG].value, chain.setting.time_noise)


@kernel
def background_law(chain: Chain) -> Background:
    rates, setting = chain.rates, chain.setting
    return Background(
        rates[SOURCES].value / setting.n_nodes,
        rates[DECAY].value,
        chain.scalars[0].start,
        rates[MISSING].value / setting.n_nodes,
        chain.curve,
        rates[LAG].value,
        setting.step,
    )
