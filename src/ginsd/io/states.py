"""The words and numbers for having heard."""

import numpy as np
import pandas as pd

from ginsd.io.cells import GAPS, as_integers, refuse
from ginsd.observation import HEARD, NOT_HEARD, UNKNOWN

RECOVERED = ["2", "recovered", "removed", "r"]
_YES = ["1", "+1", "yes", "y", "true", "t", "heard", "infected", "i", "positive", *RECOVERED]
_NO = ["no", "n", "false", "f", "not heard", "not-heard", "uninfected", "susceptible", "s"]
_NO += ["negative", "-1"]
STATES = [*_YES, *_NO, "0"]


def state_words(cells: pd.Series) -> pd.Series:
    return (
        as_integers(cells).str.lower().str.replace("−", "-").str.replace(r"[.,]0+$", "", regex=True)
    )


def parse_states(cells: pd.Series, label: str) -> np.ndarray:
    """Beside -1, which is the paper's code for not heard, 0 is unknown."""
    words = state_words(cells)
    problem = "is not a state. Use yes, no, recovered or a blank (or 1, 0 and 2, or 1, -1 and 0)."
    refuse(cells, ~words.isin([*STATES, *GAPS, "unknown"]), label, problem)
    if not words.isin(["0", "-1"]).any() and (words == "1").any():
        refuse(cells, words == "2", label, "could mean no, or recovered. Write which in words.")
    no = _NO if (words == "-1").any() else [*_NO, "0"]
    return np.select([words.isin(_YES), words.isin(no)], [HEARD, NOT_HEARD], UNKNOWN)
