"""One colour, marker and dash for each method, in every figure."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

from ginsd.plots import style

# Colours alone cannot tell this many methods apart in print, so no two share a marker and a dash.
_LOOKS = {
    "gin-sd": (style.VERMILION, "o", "-"),
    "posterior": (style.BLUE, "D", "-"),
    "no-pem": (style.ORANGE, "s", "--"),
    "no-afm": ("#661100", "^", "--"),
    "mean-only": ("#997700", "<", "--"),
    "no-graph": ("#117733", ">", "--"),
    "no-balance": ("#AA4499", "v", "--"),
    "state-only": ("#6699CC", "P", "--"),
    "lpsi": (style.SAND, "v", "-"),
    "epa": (style.OLIVE, "^", "-"),
    "gcnsi": (style.SKY, "s", "-"),
    "sign": (style.PINK, "<", "-"),
    "gcssi": (style.GREEN, "P", "-"),
    "resgcn": (style.INDIGO, ">", "-"),
    "ivgd": (style.WINE, "X", "-"),
    "sl-vae": (style.TEAL, "p", "-"),
    "resgcn-timed": (style.INDIGO, "d", "--"),
    "jordan": (style.ORANGE, "h", "-"),
    "netsleuth": ("#117733", "*", "-"),
    "earliest": (style.BLACK, "x", ":"),
    "all-infected": ("#666666", "+", ":"),
    "no-sources": (style.GREY, "1", ":"),
}
_SPARE_COLOURS = ("#EE3377", "#117733", "#997700", "#004488", "#EE7733")
_SPARE_MARKERS = ("*", "h", "d", "8", "H", "2", "3")


def looks(methods: Iterable[str]) -> dict[str, dict[str, Any]]:
    """For each, keyword arguments for `plot` and `errorbar`. A user's take spare looks in turn."""
    spare = zip(cycle(_SPARE_COLOURS), cycle(_SPARE_MARKERS), cycle(["-."]))
    chosen = {method: _LOOKS.get(method) or next(spare) for method in methods}
    keys = ("color", "marker", "linestyle")
    return {method: dict(zip(keys, look, strict=True)) for method, look in chosen.items()}
