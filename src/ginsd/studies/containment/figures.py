"""Which rows of containment.csv each figure shows."""

from pathlib import Path

from ginsd.pipeline.results import read_results
from ginsd.plots import containment as plots
from ginsd.studies.containment.labels import PLANNERS, SELECTORS
from ginsd.studies.containment.summary import SCORES


def draw(results: str, figures: list[str]) -> None:
    def files(name: str) -> list[str]:
        return [path for path in figures if Path(path).stem == name]

    rows = read_results(results)
    for model, shown in rows[rows["experiment"] == "selectors"].groupby("model"):
        title = (
            f"{str(model).upper()}: the share saved of all whom the rumor would reach\n"
            "Bands are 95% intervals over simulations"
        )
        plots.saved_against_k(files(f"containment-{model}"), shown, SELECTORS, title)

    shown = rows[rows["method"].isin(PLANNERS)]
    title = (
        f"What {shown['k'].max()} seeds save on incomplete data, relative to full information\n"
        "Bands are 95% intervals across rumors"
    )
    plots.saved_against_known(files("planning"), shown, PLANNERS, title)
    # Both kinds of PHCA take the same nodes to be active.
    labels = {"phca-bfs": "Steiner tree", "posterior": "Posterior"}
    title = "Predicting who has heard\nTold how many, the Steiner tree has precision ≈ recall"
    plots.prediction_against_known(files("prediction"), shown, labels, title, SCORES[:3])
    labels = {"phca-bfs": "BFS tree", "phca-random": "Random tree", "posterior": "Posterior"}
    title = "Predicting who has newly heard"
    plots.prediction_against_known(files("prediction-newly"), shown, labels, title, SCORES[4:])
