"""The figure of one test snapshot."""

from typing import Any

from ginsd.plots.snapshot import draw_snapshot
from ginsd.studies.detection.cascades import Cascades
from ginsd.studies.detection.scores import read_scores


def snapshot(
    graph: str,
    cascades: str,
    scores: list[str],
    figure: list[str],
    mask: dict[str, Any],
    labels: list[str],
    runs: list[dict[str, Any]],
) -> None:
    """Draw the first test snapshot, so that nobody has picked a flattering one."""
    stored = Cascades.load(graph, cascades)
    found = {
        label: read_scores(path, stored, run).arrays["own"][0]
        for label, path, run in zip(labels, scores, runs, strict=True)
    }
    title = f"The first test snapshot of {stored.settings['dataset']} at δ = {mask['delta']:g}"
    draw_snapshot(figure, stored.examples("test", mask)[0], found, title)
