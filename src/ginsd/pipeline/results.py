"""Reading the CSV files that jobs write."""

import pandas as pd


def read_results(*paths: str) -> pd.DataFrame:
    """Names stay text, even those such as 007 or NA."""
    names = dict.fromkeys(["dataset", "scenario", "method"], str)
    tables = (pd.read_csv(p, dtype=names, keep_default_na=False, na_values=[""]) for p in paths)
    return pd.concat(tables, ignore_index=True)
