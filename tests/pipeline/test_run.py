"""One whole run, and what it leaves."""

import json
import re
import shutil
import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from workflow_runs import ROOT, TINY, scores, snakemake

import ginsd
from ginsd.artifacts import read_artifact, write_artifact
from ginsd.studies.config import Config
from ginsd.studies.detection.cascades import Cascades
from ginsd.studies.detection.detect import detect
from ginsd.studies.detection.grid import Grid

LABEL = r"<b> a_b&c $x$ =1+1 | 50% \textbf{Ours}"
CONFIG = TINY | {
    "datasets": ["karate", "007"],
    "deltas": [0, 0.2],
    "methods": ["gin-sd", "no-pem", "lpsi", "earliest", "posterior", "lonely"],
    "graphs": {"007": {"path": "edges.csv"}},
    "detectors": {
        "lonely": {"import": "lonely:Lonely", "label": LABEL, "parameters": {"most_neighbours": 1}}
    },
    "containment": {
        "datasets": ["karate"],
        "k": 2,
        "sources": ["degree"],
        "p": 0.3,
        "incomplete": {"p_known": [0.5], "rumors": 2},
    },
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    edges = nx.to_pandas_edgelist(nx.barabasi_albert_graph(60, 3, seed=0))
    edges.map("user {}".format).to_csv(folder / "edges.csv", index=False)
    shutil.copy(ROOT / "examples/detector/lonely.py", folder)
    (folder / "printed.txt").write_text(snakemake(folder, CONFIG))
    return folder


@pytest.fixture
def results(folder):
    return folder / "results/tiny"


def test_metrics_have_a_row_for_each_cell_method_and_decision(folder):
    metrics = scores(folder)
    assert len(metrics) == len(metrics.groupby(list(metrics.columns[:5]))) == 2 * 2 * 6 * 2
    assert set(metrics["dataset"]) == {"karate", "007"}
    assert metrics["f_score"].between(metrics["f_score_low"], metrics["f_score_high"]).all()
    assert (metrics.query("method == 'earliest' and delta == 0")["f_score"] == 1).all()
    assert metrics.query("method == 'lonely'")["average_precision"].mean() > 0.06


def test_a_users_label_stays_text(results):
    assert r"\<b\> a\_b\&c \$x\$ =1+1 \| 50%" in (results / "tables/comparison.md").read_text()
    assert "&lt;b&gt; a_b&amp;c $x$" in (results / "tables/comparison.html").read_text()
    assert r"a\_b\&c \$x\$ =1+1 \textbar{} 50\%" in (results / "tables/comparison.tex").read_text()
    assert r"\textbackslash{}textbf\{Ours\}" in (results / "tables/comparison.tex").read_text()


def test_a_run_shows_progress_and_ends_with_the_headline_table(folder):
    printed = (folder / "printed.txt").read_text()
    assert "safetensors" not in printed and len(printed.splitlines()) < 120
    ending = printed.partition("(100%) done")[2]
    tuned = scores(folder).query("method == 'lpsi' and decision == 'tuned' and delta == 0.2")
    assert re.search(r"LPSI +no +{:.3f}\*? +{:.3f}".format(*tuned["f_score"]), ending)
    assert LABEL in ending and "results/tiny" in ending
    assert any("safetensors" in log.read_text() for log in folder.glob(".snakemake/log/*"))


def test_a_training_log_holds_the_losses_and_the_stopping_step(results):
    first, *lines = (results / "logs/detect/karate/paper/0.2/gin-sd/0.log").read_text().splitlines()
    assert json.loads(first)["parameters"]["steps"] == 5
    assert re.fullmatch(r"step 1: training loss [\d.]+, validation loss [\d.]+", lines[0])
    assert re.match(r"Training stopped at step \d of 5", lines[-1])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(results, tmp_path):
    tex = results / "tables/all.tex"
    subprocess.run(["pdflatex", "-halt-on-error", tex], cwd=tmp_path, check=True, input=b"")
    assert (tmp_path / "all.pdf").stat().st_size > 10_000


def test_figures_and_claims_are_made(results):
    for name in ("comparison", "delta", "delta-tuned", "ablation", "cost", "snapshot"):
        assert (results / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert (results / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")
    claims = (results / "claims.md").read_text()
    assert all(f"### {number}. " in claims for number in range(1, 7))


def test_provenance_names_the_config_versions_code_and_data(results):
    record = json.loads((results / "provenance.json").read_text())
    assert record["methods"]["no-pem"]["parameters"]["steps"] == 5
    assert record["config"]["simulation"]["theta"] == 0.3
    assert record["versions"]["numpy"] == np.__version__
    assert len(record["code_digest"]) == 16 and len(record["data"]["007"]["sha256"]) == 64


def test_the_report_holds_the_figures_and_loads_nothing_from_the_web(folder):
    snakemake(folder, CONFIG, "--report", "report.html")
    page = (folder / "report.html").read_text()
    assert page.count("data:image/png") >= 6 and "Naming nobody already scores" in page
    assert 'src="http' not in page


def test_a_model_of_the_pipeline_serves_locate(folder, results):
    heard = pd.DataFrame({"node": ["user 5", "user 0"], "time": [0, 1]})
    model = results / "models/007/paper/0.2/gin-sd/0.safetensors"
    found = ginsd.locate(folder / "edges.csv", heard, weights=model)
    assert set(found["node"]) == {"user 5", "user 0"}


def test_one_core_and_a_smaller_grid_give_the_same_scores(folder, tmp_path):
    snakemake(tmp_path, TINY, "results/tiny/metrics.csv", "--cores", "1")
    alone, among_others = (
        scores(f).to_csv(index=False, float_format="%g") for f in (tmp_path, folder)
    )
    assert len(alone.splitlines()) == 1 + 6
    assert set(alone.splitlines()) < set(among_others.splitlines())


def test_cascades_differ_from_one_another(results):
    times = read_artifact(results / "cascades/karate/paper.safetensors", "cascades").arrays["times"]
    assert len(np.unique(times, axis=0)) == 15


@pytest.mark.parametrize("method", ["gin-sd", "posterior"])
def test_hidden_truth_of_the_test_cascades_changes_nothing(results, tmp_path, method):
    grid = Grid(Config.checked(TINY))
    settings = grid.run(grid.cells[0], method)
    settings["training_mask"] = settings.pop("training")["mask"]
    settings["import_path"] = grid.method(method, grid.cells[0]).import_path
    graph, honest = (
        results / "graphs/karate.safetensors",
        results / "cascades/karate/paper.safetensors",
    )
    stored = Cascades.load(graph, honest)
    for i, example in zip(
        stored.part("test"), stored.examples("test", settings["mask"]), strict=True
    ):
        hidden = example.observation.incomplete
        stored.arrays["times"][i, hidden] = np.where(example.truth.sources[hidden], np.inf, 0)
        stored.arrays["parents"][i] = 0
    write_artifact(tmp_path / "altered", "cascades", stored.arrays, stored.settings)

    def outcome(cascades):
        detect(*[graph, cascades, []] * 2, tmp_path / "model", tmp_path / "scores", **settings)
        found = read_artifact(tmp_path / "scores", "scores").arrays
        return (tmp_path / "model").read_bytes(), found["scores"].tolist(), found["own"].tolist()

    assert outcome(honest) == outcome(tmp_path / "altered")
