"""The figure of one test snapshot."""

from typing import Any

from ginsd.artifacts import read_artifact
from ginsd.pipeline.storage import Cascades
from ginsd.plots.snapshot import draw_snapshot


def snapshot(
    graph: str,
    cascades: str,
    scores: list[str],
    figure: list[str],
    mask: dict[str, Any],
    labels: list[str],
) -> None:
    """Draw the first test snapshot, so that nobody has picked a flattering one."""
    stored = Cascades.load(graph, cascades)
    found = {
        label: read_artifact(path, "scores").arrays["own"][0]
        for label, path in zip(labels, scores, strict=True)
    }
    title = f"The first test snapshot of {stored.settings['dataset']} at δ = {mask['delta']:g}"
    draw_snapshot(figure, stored.examples("test", mask)[0], found, title)
