"""Where the posterior ranks the known first case of two real outbreaks. docs/results.md has the
files' origin. Run `python tools/outbreaks.py FOLDER`, which writes results/outbreaks.md."""

import logging
import sys
from pathlib import Path

import pandas as pd

import ginsd
from ginsd.pipeline.table_files import write_tables
from ginsd.pipeline.tables import Table

MERS, COVID = "mers-korea-2015", "covid-airlines-2020"
FIRST_CASES = {MERS: "SK_1", COVID: "China"}
SHEETS = {  # the folder, the file, and `now`
    "MERS, onset dates": (MERS, "onsets", None),
    "MERS, report dates": (MERS, "reports", None),
    "COVID-19 to 15 February": (COVID, "february", None),
    "The same, with --now": (COVID, "february", "2020-02-15"),
    "COVID-19 to 15 March": (COVID, "march", None),
}
CHANGES = {"As recorded": None, "Date blank": "blank", "Ten days late": "late", "Hidden": "hidden"}


def first_case(
    data: Path, outbreak: str, file: str, now: str | None, change: str | None
) -> tuple[int, float, bool]:
    """Its rank, its chance of being first and whether it is in the set, if its row is changed."""
    sheet, node = pd.read_csv(data / outbreak / f"{file}.csv"), FIRST_CASES[outbreak]
    row = sheet["node"] == node
    if change == "late":
        later = pd.to_datetime(sheet["time"][row]) + pd.Timedelta(days=10)
        sheet.loc[row, "time"] = later.dt.strftime("%Y-%m-%d")
    elif change:
        sheet.loc[row, ["state", "time"]] = "?" if change == "hidden" else "yes", None
    found = ginsd.locate(data / outbreak / "edges.csv", sheet, now=now).set_index("node")
    chance = found["first"][node]
    return int((found["first"] >= chance).sum()), chance, bool(found["in_set"][node])


def table(data: Path) -> Table:
    rows = []
    for name, sheet in SHEETS.items():
        answers = (first_case(data, *sheet, change) for change in CHANGES.values())
        cells = (f"{rank} ({chance:.2f}){'‡' * (not held)}" for rank, chance, held in answers)
        rows.append([name, *cells])
    caption = (
        "The rank of the true first case, and its stated chance of being first, as its own record "
        "is spoilt. ‡: it is outside the 90% set."
    )
    return Table(caption, ["Observations", *CHANGES], rows)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    write_tables(["results/outbreaks.md"], table(Path(sys.argv[1])))
