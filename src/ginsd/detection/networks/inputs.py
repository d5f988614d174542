"""Inputs that several networks share."""

import numpy as np

from ginsd.observation import Observation


def state_and_time(observation: Observation, use_times: bool = True) -> np.ndarray:
    """GIN-SD's X1 and X2, as float32 columns. A time that is not seen is -1."""
    times = [np.nan_to_num(observation.times, nan=-1)] if use_times else []
    return np.stack([observation.states, *times], 1, dtype=np.float32)
