"""Files that are put together from other results."""

from pathlib import Path

from ginsd.artifacts import write_text

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=1.5cm]{geometry}
\usepackage{booktabs,graphicx}
\begin{document}
"""


def markdown(parts: list[str], joined: str) -> None:
    write_text(joined, "\n".join(Path(part).read_text(encoding="utf-8") for part in parts))


def latex(parts: list[str], joined: str) -> None:
    """A document that compiles on its own."""
    body = "\\clearpage\n".join(Path(part).read_text(encoding="utf-8") for part in parts)
    write_text(joined, f"{_PREAMBLE}{body}\\end{{document}}\n")
