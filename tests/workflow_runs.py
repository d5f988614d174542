"""Running the real DAG on tiny data."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[1]
COSTS = ["train_seconds", "predict_seconds", "peak_mb"]
TINY = {
    "name": "tiny",
    "datasets": ["karate"],
    "deltas": [0.2],
    "methods": ["gin-sd", "lpsi", "earliest"],
    "simulation": {"snapshots": 15},
    "training": {"steps": 5, "batch_nodes": 100},
}


def command(folder, config, *arguments):
    """`config` is a mapping, or the text of a YAML file."""
    folder.mkdir(exist_ok=True)
    (folder / "test.yaml").write_text(config if isinstance(config, str) else json.dumps(config))
    options = ["--snakefile", str(ROOT / "Snakefile"), "--configfile", "test.yaml", "--cores", "2"]
    return [sys.executable, "-m", "snakemake", *options, *arguments]


def snakemake(folder, config, *arguments, succeeds=True, source=None):
    """Returns all that it printed. `source` is a folder with an edited copy of the package."""
    done = subprocess.run(
        command(folder, config, *arguments),
        cwd=folder,
        env=os.environ | ({"PYTHONPATH": str(source)} if source else {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def pending_jobs(folder, config, source=None, target="detection"):
    """The jobs that would run, each named by its log."""
    printed = snakemake(folder, config, target, "--dry-run", source=source)
    return set(re.findall(r"log: results/\w+/logs/(\S+)\.log", printed))


def scores(folder, name="tiny"):
    return pd.read_csv(folder / "results" / name / "metrics.csv").drop(columns=COSTS)
