"""One colour, marker and dash for each method, in every figure."""

import zlib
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


def look(method: str) -> dict[str, Any]:
    """Keyword arguments for `plot` and `errorbar`. Other methods get a look from their name."""
    number = zlib.crc32(method.encode())
    spare = (_SPARE_COLOURS[number % 5], _SPARE_MARKERS[number % 7], "-.")
    return dict(zip(("color", "marker", "linestyle"), _LOOKS.get(method, spare), strict=True))
