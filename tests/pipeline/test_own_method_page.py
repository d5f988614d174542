"""docs/own-method.md, followed as a reader would."""

import re
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from workflow_runs import ROOT

import ginsd
from ginsd.artifacts import read_artifact
from ginsd.cli.init import copy_workflow
from ginsd.metrics import decision_metrics

PAGE = (ROOT / "docs/own-method.md").read_text("utf-8")
DEPTH = "detectors.sage.parameters.layers"


def blocks(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", PAGE)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    copy_workflow(folder)
    (folder / "sage.py").write_text(blocks("python")[0])
    (folder / "sage.yaml").write_text(blocks("yaml")[0])
    subprocess.run([sys.executable, "-m", *shlex.split(blocks("sh")[0])], cwd=folder, check=True)
    return folder / "results/sage"


@pytest.fixture
def tuned(results):
    return pd.read_csv(results / "metrics.csv").query("decision == 'tuned'")


def test_the_files_that_it_names_are_made(results):
    names = re.findall(r"(?m)^\| `([\w/]+\.\w+)` \|", PAGE.partition("## Your own training")[0])
    assert len(names) == 4 and all((results / name).stat().st_size for name in names)
    (label,) = re.findall(r"`(tab:.*?)`", PAGE)
    assert rf"\label{{{label}}}" in (results / "tables/comparison.tex").read_text()


def test_the_network_learns_and_its_variant_follows_the_sweep(tuned):
    by_depth = tuned.pivot_table("f_score", "method", DEPTH)
    assert list(by_depth) == [1, 2, 3]
    assert by_depth.loc["sage"].min() > 0.7 > by_depth.loc["sage-blind"].max()
    assert by_depth.nunique(axis=1)[["sage-blind", "gin-sd"]].tolist() == [3, 1]


def test_the_sweep_trains_only_what_it_touches(results):
    trained = [path.parent.name for path in results.glob("models/karate/*/*/*/*")]
    assert (trained.count("sage"), trained.count("gin-sd")) == (3, 1)


def test_the_differences_are_those_of_the_main_point(results, tuned):
    means = tuned[tuned[DEPTH] == 2].groupby("method")["f_score"].mean()
    text = (results / "tables/differences.md").read_text()
    assert f"| LPSI | {means['sage'] - means['lpsi']:+.3f} |" in text
    assert f"{DEPTH} = 2" in text and r"**\<0.001**" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles_with_distinct_labels(results, tmp_path):
    command = ["pdflatex", "-halt-on-error", results / "tables/all.tex"]
    for _ in range(2):
        printed = subprocess.check_output(command, cwd=tmp_path, input=b"")
    assert b"multiply" not in printed and b"Overfull" not in printed


def test_the_examples_are_those_that_were_scored(results, tuned, monkeypatch):
    monkeypatch.chdir(results.parents[1])
    exec(blocks("python")[1], names := {})
    training, validation, test = (names[part] for part in ("training", "validation", "test"))
    assert [len(part["states"]) for part in (training, validation, test)] == [136, 24, 40]
    assert ((test["states"] == 0).sum(axis=1) == 7).all() and test["edges"].shape == (2, 156)
    path = results / "scores/karate/paper/0.2/earliest/0.safetensors"
    named = read_artifact(path, "scores").arrays["own"]
    assert np.array_equal(named, test["times"] == np.nanmin(test["times"], 1, keepdims=True))
    f_score = decision_metrics(named, test["sources"], named)["f_score"].mean()
    reported = tuned.query("method == 'earliest' and dataset == 'karate'")["f_score"]
    assert reported.tolist() == pytest.approx([f_score] * 3, abs=1e-5)


def test_the_examples_as_dgl_graphs(results):
    cell = {"dataset": "karate", "delta": 0.2, "sweep": {DEPTH: 1}}
    arrays, graphs = (ginsd.load_examples(results, **cell, form=f).test for f in ("arrays", "dgl"))
    assert np.array_equal([graph.ndata["states"].numpy() for graph in graphs], arrays["states"])
    assert np.array_equal([end.numpy() for end in graphs[0].edges()], arrays["edges"])


@pytest.mark.parametrize(
    ("change", "message"),
    [({"dataset": "karat"}, "mean 'karate'"), ({"delta": 0.1}, "Valid: 0.2"), ({}, DEPTH)],
)
def test_a_cell_that_was_not_run_is_named(results, change, message):
    with pytest.raises(ginsd.GinsdError, match=message):
        ginsd.load_examples(results, **{"dataset": "karate", "delta": 0.2} | change)
