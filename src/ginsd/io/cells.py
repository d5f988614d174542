"""What a column of text means, where graphs and observations share the rule."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ginsd.errors import GinsdError

TEXT = pd.StringDtype("pyarrow")
NUMBER = r"(?:[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[Ee][-+]?[0-9]+)?)"
CLOCK = r"(?:(\d+) days?,? )?(\d+):([0-5]\d)(?::(\d\d(?:[.,]\d+)?))? ?([AaPp][Mm])?"
DATE = (  # loosely: what looks like one
    r"(?:[A-Za-z]{3,9},? )?(?:\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}|\d{4}-W?\d\d|\d{4}年\d"
    r"|\d\d?\w{0,2}\.?[- ][^\d\s]{3,10}[- ]\d\d|[A-Za-z]{3,9}\.? \d\d?\w{0,2},? \d\d).*"
)
GAPS = ["", "?", "-", "–", "—", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n"]
# Spreadsheets turn to this notation at twelve digits.
_ROUNDED = r"(?:\d(?:[.,]\d+)?[Ee]\+(?:1[1-9]|[2-9]\d)|\d{16,}\.0)"
_NOT_ASCII = r"[^\x00-\x7f]"
_SPREADSHEET_ERRORS = ("#NAME?", "#REF!", "#VALUE!", "#N/A", "#DIV/0!", "#NUM!")


class BadRows(GinsdError):
    """The message names the first of `rows`. The others have the same fault."""

    rows: pd.Index


def refuse(cells: pd.Series, bad: pd.Series | np.ndarray, label: str, problem: str) -> None:
    """Stop at the first bad cell, with its row and text. `problem` goes on from the text."""
    if bad.any():
        cells = cells[np.asarray(bad, bool)]
        row = cells.index[0]
        place = f"{label}, row {row}" if not isinstance(row, str) else row  # an option's name
        error = BadRows(f"{place}: {str(cells.iloc[0])[:80]!r} {problem}")
        error.rows = cells.index
        raise error


def as_text(values: pd.Series) -> pd.Series:
    return values.astype(TEXT).fillna("").str.strip()


def without_gaps(cells: pd.Series) -> pd.Series:
    return cells[~cells.str.lower().isin([*GAPS, "unknown"])]


def all_match(cells: pd.Series, pattern: str) -> bool:
    """Whether there are cells, and each matches as a whole."""
    return len(cells) > 0 and bool(cells.str.fullmatch(f"(?:{pattern})").all())


def check_names(names: pd.Series, label: str) -> None:
    problem = (
        "is an id that a spreadsheet has rounded, so its last digits are lost. "
        "Import the original again, with that column formatted as text."
    )
    refuse(names, names.str.fullmatch(_ROUNDED), label, problem)
    refuse(names, names.isin(_SPREADSHEET_ERRORS), label, "is a spreadsheet's error, not a name")


def loose_names(names: pd.Series) -> pd.Series:
    """Names without what spreadsheets and typists change: case, spacing, leading zeros, `.0`."""
    plain = _where(names, _NOT_ASCII, lambda odd: odd.str.normalize("NFKC")).str.lower()
    plain = _where(plain, "  |[\t\n]", lambda n: n.str.replace(r"\s+", " ", regex=True))
    zeros = r"^0*(\d+?)(?:[.,]00?)?$"
    plain = plain.str.strip(" .")
    return _where(plain, r"^-?\d", lambda n: as_integers(n).str.replace(zeros, r"\1", regex=True))


def as_seen(names: pd.Series) -> pd.Series:
    """One spelling for names that look the same on any screen."""
    return _where(names, _NOT_ASCII, lambda odd: odd.str.normalize("NFC").str.replace("\xa0", " "))


def _where(cells: pd.Series, pattern: str, change: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """A slow change, for only the cells that need it."""
    needed, changed = cells.str.contains(pattern).to_numpy(bool), cells.copy()
    if needed.any():
        changed[needed] = change(cells[needed]).array
    return changed


def as_integers(cells: pd.Series) -> pd.Series:
    """Whole numbers that pandas, R or NumPy wrote as floats, `7.0` or `1e+05`, become digits."""
    floats = cells.str.fullmatch(r"(?:-?\d{1,15}\.0|-?\d(?:\.\d+)?[Ee][-+](?:0\d|10))")
    if not floats.any():
        return cells
    values = to_floats(cells.where(floats, "0"))
    return cells.mask(floats & (values % 1 == 0), values.astype(np.int64).astype(str))


def to_floats(cells: pd.Series) -> np.ndarray:
    """`0.25`, `0,25` and `25%` are the same. What is no number becomes NaN."""
    digits = cells.str.rstrip("% \xa0\u202f").str.replace(",", ".")
    values = digits.where(digits.str.fullmatch(NUMBER)).astype("double[pyarrow]")
    return values.to_numpy(np.float64, na_value=np.nan) / np.where(cells.str.endswith("%"), 100, 1)


def examples(names: pd.Series | pd.Index | np.ndarray | list[str], most: int = 3) -> str:
    """The first few, for a message."""
    shown = [repr(str(name)[:60]) for name in np.asarray(names[: most + 1], object)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")
