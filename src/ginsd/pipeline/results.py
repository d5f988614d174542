"""Reading the CSV files that jobs write."""

import pandas as pd


def read_results(*paths: str) -> pd.DataFrame:
    """Names and a sweep's values stay text, even those such as 007 or NA."""
    texts = ["dataset", "scenario", "method", *swept_columns(pd.read_csv(paths[0], nrows=0))]
    kinds = dict.fromkeys(texts, str)
    tables = (pd.read_csv(p, dtype=kinds, keep_default_na=False, na_values=[""]) for p in paths)
    return pd.concat(tables, ignore_index=True)


def swept_columns(rows: pd.DataFrame) -> list[str]:
    """They are named by dotted paths."""
    return [name for name in rows.columns if "." in name]
