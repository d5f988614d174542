"""One look for every figure: legible in print, and to colour-blind readers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from ginsd.artifacts import atomic_path

# Okabe and Ito's palette, then colours from Paul Tol's muted one.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PINK, BLACK, GREY = "#56B4E9", "#CC79A7", "#000000", "#999999"
INDIGO, WINE, OLIVE, TEAL, SAND = "#332288", "#882255", "#999933", "#44AA99", "#DDCC77"

PAGE_WIDTH = 7.2  # inches: two columns of a paper
_LETTERS_IN_AN_INCH = 16

_SETTINGS: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "text.parse_math": False,  # users' names are text, dollar signs and all
}


@contextmanager
def figure(*paths: str | Path, width: float = PAGE_WIDTH, height: float = 4.0) -> Iterator[Figure]:
    """Yield an empty figure in the house style, then save it to each path."""
    with matplotlib.rc_context(_SETTINGS):
        canvas = Figure(figsize=(width, height))
        yield canvas
        for path in paths:
            with atomic_path(path) as partial:
                canvas.savefig(partial)


def entitle(canvas: Figure, title: str) -> None:
    """Lines that are too long for the figure are broken."""
    letters = int(_LETTERS_IN_AN_INCH * canvas.get_figwidth())
    canvas.suptitle("\n".join(fill(line, letters) for line in title.splitlines()), fontsize=8)
