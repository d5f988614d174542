"""Files that release 0.1.0 wrote, on Zachary's karate club. Never make them again: migrate them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ginsd.artifacts import read_artifact
from ginsd.detection.model import load_model
from ginsd.studies.detection.cascades import Cascades
from ginsd.studies.detection.evaluate import evaluate
from ginsd.studies.detection.summary import summarise

FOLDER = Path(__file__).parent / "version-1"
RESULT = FOLDER / "result"
GRAPH, CASCADES = RESULT / "graph.safetensors", RESULT / "cascades.safetensors"
MASK = {"delta": 0.2}
METHODS = "epa gcnsi gcssi gin-sd ivgd no-afm posterior resgcn sign sl-vae"


@pytest.mark.parametrize("method", METHODS.split())
def test_a_model_opens_and_gives_the_scores_that_it_gave(method):
    model = load_model(FOLDER / f"models/{method}.safetensors")
    stored = read_artifact(RESULT / f"scores-{method}.safetensors", "scores")
    seen = [
        example.observation for example in Cascades.load(GRAPH, CASCADES).examples("test", MASK)
    ]
    scores = [prediction.scores for prediction in model.detector.predict_many(seen)]
    # The posterior's file holds rates, not weights, and the model around them may improve.
    tolerance = 0.15 if method == "posterior" else 1e-3
    np.testing.assert_allclose(scores, stored.arrays["scores"], atol=tolerance)
    assert np.array_equal(np.greater(scores, 0.5), stored.arrays["scores"] > 0.5)
    assert (model.method, model.threshold) == (method, stored.details["threshold"])


def test_a_result_opens_and_gives_the_metrics_that_it_gave(tmp_path):
    scores = [RESULT / f"scores-{method}.safetensors" for method in METHODS.split()]
    runs = [{"method": method} for method in METHODS.split()]
    evaluate(GRAPH, CASCADES, scores, tmp_path / "snapshots.csv", "paper", MASK, runs, {}, [])
    summarise([tmp_path / "snapshots.csv"], tmp_path / "metrics.csv")
    stored = pd.read_csv(RESULT / "metrics.csv")
    first_columns = pd.read_csv(tmp_path / "metrics.csv").iloc[:, : stored.shape[1]]
    pd.testing.assert_frame_equal(first_columns, stored)
