"""After an edit, exactly the affected jobs run again."""

import os
import re
import shutil

import pytest
import yaml
from workflow_runs import ROOT, TINY, pending_jobs, snakemake

CONFIG = TINY | {
    "datasets": ["mine"],
    "graphs": {"mine": {"path": "edges.txt"}},
    "methods": ["gin-sd", "no-afm", "lpsi", "epa"],
}
CELL = "mine/paper/0.2"
DETECTIONS = {f"detect/{CELL}/{method}/0" for method in CONFIG["methods"]}
NETWORKS = {f"detect/{CELL}/gin-sd/0", f"detect/{CELL}/no-afm/0"}
FEATURES = {f"features/{CELL}/gin-sd"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reruns")
    ring = (f"{node} {(node + gap) % 30}\n" for node in range(30) for gap in (1, 2, 3, 7))
    (folder / "edges.txt").write_text("".join(ring))
    snakemake(folder, CONFIG, "detection")
    return folder


def costly(jobs):
    """The jobs before the evaluation, which with all after it follows any of them."""
    assert {"metrics", "tables/comparison", "figures/delta"} <= jobs
    return {job for job in jobs if job.startswith(("graph", "simulate", "features", "detect"))}


def edited_source(tmp_path, file, addition="EDITED = True"):
    shutil.copytree(ROOT / "src/ginsd", tmp_path / "ginsd", ignore=shutil.ignore_patterns("__pyc*"))
    with (tmp_path / "ginsd" / file).open("a") as stream:
        print(addition, file=stream)
    return tmp_path


def test_comments_docstrings_and_spelling_rerun_nothing(folder, tmp_path):
    source = edited_source(tmp_path, "graph.py", "# a comment")
    module = source / "ginsd/graph.py"
    module.write_text(re.sub(r'"""(?=\w)', '"""Edited. ', module.read_text()))
    config = "# a comment\n" + yaml.dump(CONFIG | {"deltas": ["0.20", 0.2]})
    assert pending_jobs(folder, config, source) == set()


def test_moving_the_data_folder_is_only_recorded(folder):
    assert pending_jobs(folder, CONFIG | {"data_dir": "elsewhere"}) == {"provenance"}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"methods": ["sign", *CONFIG["methods"]]}, {f"detect/{CELL}/sign/0"}),
        ({"methods": ["gin-sd", "no-afm", "lpsi"]}, set()),
        ({"deltas": [0.1, 0.2]}, {job.replace("0.2", "0.1") for job in DETECTIONS | FEATURES}),
        ({"training": TINY["training"] | {"steps": 6}}, NETWORKS),
        ({"detectors": {"gin-sd": {"parameters": {"heads": 16, "width": 4}}}}, NETWORKS),
        ({"detectors": {"gin-sd": {"parameters": {"eigenvectors": 4}}}}, NETWORKS | FEATURES),
        ({"metrics": ["auc"], "sweep": {"simulation.theta": [0.3]}}, set()),
        (
            {"sweep": {"detectors.lpsi.parameters.alpha": [0.5, 0.7]}},
            {"detect/mine/paper+detectors.lpsi.parameters.alpha~0.7/0.2/lpsi/0"},
        ),
        ({"repeats": 2}, {job[:-1] + "1" for job in NETWORKS}),
        ({"scenarios": ["paper", "with-parents"]}, set()),
        (
            {"simulation": TINY["simulation"] | {"p_high": 0.6}},
            {"simulate/mine/paper"} | FEATURES | DETECTIONS,
        ),
    ],
)
def test_an_edit_to_the_config(folder, change, expected):
    assert costly(pending_jobs(folder, CONFIG | change)) == expected


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("detection/baselines/epa.py", {f"detect/{CELL}/epa/0"}),
        ("detection/networks/training.py", NETWORKS),
        ("metrics.py", set()),
        ("diffusion/spread.py", {"simulate/mine/paper"} | FEATURES | DETECTIONS),
    ],
)
def test_an_edit_to_the_code(folder, tmp_path, file, expected):
    assert costly(pending_jobs(folder, CONFIG, edited_source(tmp_path, file))) == expected


def test_an_edit_to_a_figure_redraws_only_that(folder, tmp_path):
    source = edited_source(tmp_path, "plots/snapshot.py")
    assert pending_jobs(folder, CONFIG, source) == {"figures/snapshot", "provenance"}


def test_a_changed_graph_is_noticed_though_it_looks_older(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    with (copy / "edges.txt").open("a") as edges:
        print("0 15", file=edges)
    os.utime(copy / "edges.txt", (0, 0))
    assert DETECTIONS | {"graph/mine"} <= pending_jobs(copy, CONFIG)


def test_results_without_snakemakes_records_are_not_trusted(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))
    assert "has no record of the settings" in snakemake(copy, CONFIG, succeeds=False)


def test_a_table_that_the_config_has_ceased_to_make_goes(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    assert (copy / "results/tiny/tables/ablation.md").exists()
    snakemake(copy, CONFIG | {"methods": ["lpsi"]}, "results/tiny/metrics.csv")
    assert not list(copy.glob("results/tiny/*/ablation.*"))
