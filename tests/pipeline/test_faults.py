import os
import random
import shutil
import signal
import subprocess
import time
from base64 import urlsafe_b64decode

import pandas as pd
from workflow_runs import TINY, command, scores, snakemake

METRICS = "results/tiny/metrics.csv"
BROKEN = """
from ginsd import Detector

class Broken(Detector):
    def predict(self, observation):
        return 1 / 0
"""


def test_one_failing_method_or_dataset_stops_no_other(tmp_path):
    (tmp_path / "broken.py").write_text(BROKEN)
    (tmp_path / "empty.csv").write_text("source,target\n")
    config = TINY | {
        "datasets": ["empty", "karate"],
        "graphs": {"empty": {"path": "empty.csv"}},
        "methods": ["broken", "earliest"],
        "detectors": {"broken": {"import": "broken:Broken"}},
    }
    printed = snakemake(tmp_path, config, "detection", succeeds=False)
    results = tmp_path / "results/tiny"
    assert "ZeroDivisionError" in printed and "Traceback" not in printed
    assert "Error in rule detect" in printed
    assert "1 / 0" in (results / "logs/detect/karate/paper/0.2/broken/0.log").read_text()
    assert "error: empty.csv" in (results / "logs/graph/empty.log").read_text()
    assert (results / "scores/karate/paper/0.2/earliest/0.safetensors").exists()
    assert not (results / "metrics.csv").exists()


def test_a_truncated_artifact_is_named_and_remade_once_deleted(tmp_path):
    config = TINY | {"methods": ["earliest"]}
    snakemake(tmp_path, config, METRICS)
    before = scores(tmp_path)
    cascades = tmp_path / "results/tiny/cascades/karate/paper.safetensors"
    cascades.write_bytes(cascades.read_bytes()[:-100])
    printed = snakemake(tmp_path, config, METRICS, succeeds=False)
    assert "paper.safetensors is truncated" in printed and "Traceback" not in printed
    cascades.unlink()
    snakemake(tmp_path, config, METRICS)
    pd.testing.assert_frame_equal(scores(tmp_path), before)


def test_the_scores_of_another_method_or_seed_are_refused(tmp_path):
    config = TINY | {"methods": ["earliest", "all-infected"]}
    snakemake(tmp_path, config, METRICS)
    other = "results/other/scores/karate/paper/0.2/earliest/0.safetensors"
    snakemake(tmp_path, config | {"name": "other", "seed": 1}, other)
    cell = tmp_path / "results/tiny/scores/karate/paper/0.2"
    for path, fault in [
        (tmp_path / other, "seed 1, not 0"),
        (cell / "all-infected/0.safetensors", "method 'all-infected', not 'earliest'"),
    ]:
        shutil.copyfile(path, cell / "earliest/0.safetensors")
        assert fault in snakemake(tmp_path, config, METRICS, succeeds=False)


def test_twenty_kills_lose_no_finished_job_and_change_no_score(tmp_path):
    methods = [*TINY["methods"], "no-sources", "all-infected"]
    config = TINY | {"deltas": [step / 20 for step in range(8)], "methods": methods}
    unbroken, broken = tmp_path / "unbroken", tmp_path / "broken"
    snakemake(unbroken, config, METRICS)

    rng, finished, interrupted = random.Random(0), {}, 0
    for kill in [signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM] * 5:
        with subprocess.Popen(
            command(broken, config, METRICS, "--verbose"),
            cwd=broken,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            # A test run that a shell put in the background would hand down its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as run:
            # Moments are counted from an event, so that they fall within the run on any machine.
            event = rng.choice(["Building DAG", "Execute", "Finished job", "Finished job"])
            interrupted += any(line.startswith(event) for line in run.stdout)
            time.sleep(rng.uniform(0, 0.3))
            os.killpg(run.pid, kill)
            run.stdout.read()
        snakemake(broken, config, "--unlock")
        for file in reported_finished(broken):
            assert finished.setdefault(file, file.stat().st_mtime_ns) == file.stat().st_mtime_ns
    snakemake(broken, config, METRICS)
    assert interrupted == 20 and finished
    assert all(file.stat().st_mtime_ns == mtime for file, mtime in finished.items())
    pd.testing.assert_frame_equal(scores(broken), scores(unbroken))
    assert not list(broken.rglob(".partial-*"))


def reported_finished(folder):
    """The outputs of the jobs that Snakemake does not hold to be incomplete."""
    marks = (folder / ".snakemake/incomplete").glob("*")
    incomplete = {folder / urlsafe_b64decode(mark.name).decode() for mark in marks}
    whole = set(folder.glob("results/**/[!.]*.safetensors")) - incomplete

    def outputs_of_its_job(file):
        # One job makes a model and its scores, and a kill can fall between clearing their marks.
        results, run, kind, *rest = file.relative_to(folder).parts
        kinds = ["models", "scores"] if kind in ("models", "scores") else [kind]
        return {folder.joinpath(results, run, each, *rest) for each in kinds}

    return {file for file in whole if outputs_of_its_job(file) <= whole}
