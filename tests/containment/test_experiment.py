import shutil
from copy import deepcopy

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import yaml
from snakemake.utils import update_config
from workflow_runs import ROOT, pending_jobs, snakemake

from ginsd.api.inputs import as_graph
from ginsd.errors import GinsdError
from ginsd.graph import Graph
from ginsd.pipeline.storage import write_graph
from ginsd.studies.config import Config
from ginsd.studies.containment.claims import containment_claims
from ginsd.studies.containment.grid import ContainmentGrid
from ginsd.studies.containment.incomplete import compare_planners
from ginsd.studies.containment.selectors import compare_selectors
from ginsd.studies.containment.settings import Containment
from ginsd.studies.containment.summary import relative, summarise
from ginsd.studies.containment.tables import tabulate

DEFAULTS = yaml.safe_load((ROOT / "config/config.yaml").read_text())
MINE = {"graphs": {"mine": {"path": __file__}}}


def cases(**changes):
    return ContainmentGrid(Config.checked(DEFAULTS | changes))


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, ["facebook", "lastfm", "wiki-vote"]),
        ({"datasets": ["football"]}, ["football"]),
        ({"datasets": ["github", "jazz"]}, ["jazz"]),
        ({"datasets": ["football", "facebook"]}, ["facebook"]),
        ({"datasets": ["lastfm", "facebook"]}, ["facebook", "lastfm", "wiki-vote"]),
        ({"datasets": ["karate", "mine"], **MINE}, ["mine"]),
        ({"datasets": ["karate"], **MINE}, ["karate"]),
        ({"datasets": ["karate"], "containment": {"datasets": ["jazz"]}}, ["jazz"]),
    ],
)
def test_the_graphs_follow_the_configs_datasets(changes, expected):
    assert cases(**changes).datasets == expected


def test_the_config_file_shows_the_defaults():
    assert Config.checked(DEFAULTS).containment == Containment()


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"datasets": ["wikivote"]}, "Did you mean 'wiki-vote'"),
        ({"selectors": {"delay": [0.2]}}, "Did you mean 'delays'"),
        ({"incomplete": {"delays": [30]}}, "containment.incomplete.delays"),
    ],
)
def test_a_wrong_setting_is_named(section, message):
    with pytest.raises(GinsdError, match=message):
        cases(containment=section)


def test_relative_savings_have_intervals_that_cover():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(300):
        reference = rng.uniform(50, 150, 8)
        saved = reference * rng.normal(0.8, 0.1, 8)
        ratio = relative(pd.DataFrame({"saved": saved, "reference": reference}))
        covered += ratio.low <= 0.8 <= ratio.high
    assert 270 <= covered <= 295


def run_experiments(folder, graph):
    stored, trials = str(folder / "graph"), [str(folder / name) for name in ("a.csv", "b.csv")]
    write_graph(stored, graph, {})
    setup = {"seed": 0, "dataset": "007", "sources": "random", "model": "mcicm", "delay": 0.3}
    setup |= {"k": 1, "p": 0.3, "p_limiting": 1.0, "simulations": 50}
    compare_selectors(stored, trials[0], setup, 2, {"simulations": 20, "candidates": None})
    compare_planners(stored, trials[1], setup, [0.5, 1.0], 2, 0.05)
    summarise(trials, str(folder / "all.csv"))
    containment_claims(trials, str(folder / "claims.md"))
    tabulate(str(folder / "all.csv"), trials[1:], [str(folder / "a.md")], [str(folder / "b.md")])
    return pd.read_csv(folder / "all.csv", dtype={"dataset": str})


def test_a_graphs_own_probabilities_give_the_savings_worked_out_by_hand(tmp_path):
    # Round a ring of 11 that always passes it on, the rumor lasts 5 steps. After 2, six nodes are
    # left in one stretch, which it enters from both ends: the best seed saves four.
    ring = nx.cycle_graph(11)
    nx.set_edge_attributes(ring, 1.0, "p")
    rows = run_experiments(tmp_path, as_graph(ring))
    assert set(rows["dataset"]) == {"007"}
    assert set(rows["steps"]) == {2}
    best = rows[rows["method"].isin(["default", "monte-carlo"]) | (rows["p_known"] == 1)]
    assert len(best) == 6
    assert set(best["saved"]) == set(best["saved_low"]) == {4}
    assert set(best["relative"]) == {1}
    assert best["share_saved_high"].tolist() == pytest.approx([4 / 11] * 6, abs=1e-5)
    assert set(best["newly_recall"].dropna()) == {1}


def test_a_graph_on_which_nothing_spreads_gets_no_verdict(tmp_path):
    rows = run_experiments(tmp_path, Graph.from_edges([0, 1], [1, 2], 3, probabilities=[0, 0]))
    assert set(rows["saved"]) == {0}
    claims = (tmp_path / "claims.md").read_text()
    assert "**holds**" not in claims
    assert "**fails**" not in claims
    assert "nan" not in claims + (tmp_path / "b.md").read_text()


@pytest.mark.parametrize(("share", "verdict"), [(0.995, "holds"), (0.5, "fails")])
def test_verdicts_follow_the_savings(tmp_path, share, verdict):
    rivals = ["default", "degree", "early-infectees", "largest-infectees", "random"]
    savings = [("selectors", method, share) for method in rivals]
    savings += [("incomplete", f"phca-{tree}", share) for tree in ("bfs", "random")]
    savings += [("incomplete", "posterior", share + 0.004)]
    rows = [
        {"experiment": experiment, "method": method, "rumor": rumor, "saved": 100 * part}
        for experiment, method, part in savings
        for rumor in range(3)
    ]
    case = {"dataset": "a", "sources": "degree", "model": "mcicm", "delay": 0.3, "k": 1}
    pd.DataFrame(rows).assign(**case, reference=100).to_csv(tmp_path / "trials.csv")
    containment_claims([str(tmp_path / "trials.csv")], str(tmp_path / "claims.md"))
    sections = (tmp_path / "claims.md").read_text().split("### ")[1:]
    assert [section.split("**")[1] for section in sections] == [verdict] * 4


OWN_GRAPH = {
    "name": "tiny",
    "datasets": ["mine"],
    "deltas": [0.2],
    "methods": ["earliest"],
    "simulation": {"snapshots": 6},
    "graphs": {"mine": {"path": "e.txt", "directed": True}},
    "containment": {
        "sources": ["degree"],
        "k": 3,
        "p": 0.3,
        "p_limiting": 0.5,
        "selectors": {"delays": [0.2], "rumors": 2},
        "incomplete": {"delays": [0.3], "p_known": [0.5], "rumors": 2},
    },
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("containment")
    nx.write_edgelist(nx.gnm_random_graph(40, 200, 1, directed=True), folder / "e.txt", data=False)
    assert "Default selector" in snakemake(folder, OWN_GRAPH, "containment")
    return folder


def test_the_target_makes_every_output_on_a_users_directed_graph(folder):
    results = folder / "results/tiny"
    rows = pd.read_csv(results / "containment.csv")
    assert rows.groupby("experiment").size().to_dict() == {"selectors": 2 * 6 * 3, "incomplete": 4}
    assert ((rows["saved_low"] <= rows["saved"]) & (rows["saved"] <= rows["saved_high"])).all()
    drawn = {path.stem.removeprefix("containment-") for path in results.glob("figures/*.pdf")}
    assert drawn == {"mcicm", "coicm", "planning", "prediction", "prediction-newly"}


@pytest.mark.parametrize(
    ("section", "rerun"),
    [
        ({"selectors": {"delays": [0.2, 0.20, 0.9]}}, [False, False, False]),
        ({"selectors": {"greedy_candidates": None}}, [True, True, False]),
        ({"selectors": {"rumors": 200, "greedy_simulations": 2}}, [True, True, False]),  # swapped
        ({"incomplete": {"p_known": [0.4]}}, [False, False, True]),
        ({"p_limiting": 0.6}, [True, False, True]),
        ({"k": 4}, [True, True, True]),
    ],
)
def test_a_setting_reruns_only_the_jobs_that_use_it(folder, section, rerun):
    config = deepcopy(OWN_GRAPH)
    update_config(config, {"containment": section})
    pending = pending_jobs(folder, config, target="containment")
    jobs = [f"selectors/mine/degree/{model}/0.2" for model in ("mcicm", "coicm")]
    assert [job in pending for job in [*jobs, "incomplete/mine/degree/0.3"]] == rerun


def test_detection_alone_removes_these_reports_once_they_are_stale(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    results = copy / "results/tiny"
    (results / "figures/mine.png").write_text("a file of the user's")
    reports = [results / "containment.csv", *results.glob("[tf]*/[cp]*.*")]
    snakemake(copy, OWN_GRAPH, "results/tiny/metrics.csv")
    assert len(reports) == 17 and all(path.exists() for path in reports)

    with (copy / "e.txt").open("a") as edges:
        print("0 40", file=edges)
    snakemake(copy, OWN_GRAPH, "detection")
    assert not any(path.exists() for path in reports)
    assert "Containment" not in (results / "claims.md").read_text()
    assert (results / "figures/mine.png").exists()
