"""Make the tutorial's files: an invented company, and sheets with gaps about two rumors in it.

Run `python examples/generate.py [FOLDER]`.
"""

import sys
from datetime import date, timedelta
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from ginsd.io.results import write_table

GIVEN = ["Ada", "Ben", "Chen", "Dara", "Eli", "Fay", "Gus", "Hana", "Ivo", "Joy", "Kofi", "Lena"]
FAMILY = ["Abara", "Berg", "Costa", "Diaz", "Endo", "Frey", "Gill", "Haas", "Iyer", "Jones"]
SOURCES, SILENT_SOURCE = ["Chen Berg", "Eli Gill", "Gus Diaz"], "Gus Diaz"
FIRST_DAY, DAYS = date(2026, 3, 2), 3
TELLING, SILENCE, FORGETTING = 0.4, 0.25, 0.1  # chances
SURVEY_SEED, SURVEY_REACH = 2, 60
DELAY, LAG = 2.0, 1.5  # mean days until somebody tells a colleague, and until they report it


def generate(folder: Path) -> None:
    rng = np.random.default_rng(0)
    names = rng.permutation([" ".join(name) for name in product(GIVEN, FAMILY)]).tolist()
    teams = nx.planted_partition_graph(10, 12, p_in=0.38, p_out=0.008, seed=3)
    company = nx.relabel_nodes(teams, dict(enumerate(names)))
    # Not ginsd's simulator, so that tuning that never changes the tutorial's story.
    tellings = nx.DiGraph(arc for arc in company.to_directed().edges if rng.random() < TELLING)
    tellings.add_nodes_from(SOURCES)
    days = nx.multi_source_dijkstra_path_length(tellings, SOURCES, cutoff=DAYS)

    truth = pd.DataFrame({"node": sorted(names)})
    truth["source"] = truth["node"].isin(SOURCES).astype(int)
    truth["state"] = np.where(truth["node"].isin(days), "yes", "no")
    truth["time"] = truth["node"].map({n: str(FIRST_DAY + timedelta(d)) for n, d in days.items()})
    heard = truth.drop(columns="source")
    silent = (rng.random(len(heard)) < SILENCE) | (heard["node"] == SILENT_SOURCE)
    heard.loc[silent, "state"] = "?"
    heard.loc[silent | (rng.random(len(heard)) < FORGETTING), "time"] = None
    write_table(nx.to_pandas_edgelist(company), folder / "edges.csv")
    write_table(heard, folder / "heard.csv")
    write_table(truth, folder / "truth.csv")
    survey, whole = one_source(company, np.random.default_rng(SURVEY_SEED))
    write_table(survey, folder / "survey.csv")
    write_table(whole, folder / "survey-truth.csv")


def one_source(company: nx.Graph, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The survey, whose dates are late or missing, and the truth."""
    people, days = sorted(company), pd.Series()
    while len(days) < SURVEY_REACH:
        tellings = nx.empty_graph(people, nx.DiGraph)
        arcs = (arc for arc in company.to_directed().edges if rng.random() < 1.25 * TELLING)
        tellings.add_weighted_edges_from((*arc, rng.gamma(3, DELAY / 3)) for arc in arcs)
        source = str(rng.choice(people))
        days = pd.Series(nx.single_source_dijkstra_path_length(tellings, source))
    days = days.nsmallest(SURVEY_REACH).reindex(people)

    def dates(elapsed: pd.Series) -> pd.Series:
        return (pd.Timestamp(FIRST_DAY) + pd.to_timedelta(elapsed, "D")).dt.strftime("%Y-%m-%d")

    answers = np.where(days.notna(), "yes", "no")
    truth = {"source": (days == 0).astype(int), "state": answers, "time": dates(days)}
    silent, forgot = rng.random((2, len(people))) < [[SILENCE], [2 * FORGETTING]]
    reported = dates(days + rng.gamma(2, LAG / 2, len(people))).mask(silent | forgot)
    survey = {"Heard": np.where(silent, "", answers), "Reported on": reported}
    return (
        pd.DataFrame(survey).rename_axis("Name").reset_index(),
        pd.DataFrame(truth).rename_axis("node").reset_index(),
    )


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
