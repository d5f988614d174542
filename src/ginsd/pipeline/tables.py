"""A table of text, plain or as Markdown, LaTeX or HTML. Every cell stays text in all of them."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from textwrap import fill

from ginsd.artifacts import write_text

_LATEX = {
    **{char: "\\" + char for char in "&%$#_{}"},
    **{char: f"{{{char}}}" for char in "[]*"},  # after \\ they would be read as its options
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "δ": r"$\delta$",
    "θ": r"$\theta$",
    "ε": r"$\varepsilon$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "–": "--",
}
_STYLE = (
    "body{font:14px sans-serif;margin:2em}table{border-collapse:collapse}"
    "th,td{padding:.25em .7em;border-bottom:1px solid #ddd;text-align:right;white-space:nowrap}"
    ".name{text-align:left}p{max-width:60em}"
)


class Bold(str):
    """A cell that is set in bold."""


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int = 1  # how many leading columns hold names, and so align left
    groups: Sequence[str] = ()  # optionally, a heading above each column; equal ones merge

    def text(self) -> str:
        """For a terminal. A star stands for bold."""
        lines = [self._titles(), *self.rows]
        lines = [[" ".join(c.split()) + " *"[isinstance(c, Bold)] for c in row] for row in lines]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = (
            " ".join(
                cell.ljust(width) if i < self.names else cell.rjust(width)
                for i, (cell, width) in enumerate(zip(row, widths, strict=True))
            ).rstrip()
            for row in lines
        )
        return "\n".join([fill(self.caption.replace("is bold", "has a star"), 100), "", *body])

    def markdown(self) -> str:
        lines = [
            [markdown_text(title) for title in self._titles()],
            [":--" if i < self.names else "--:" for i in range(len(self.header))],
            *(
                [
                    f"**{markdown_text(c)}**" if isinstance(c, Bold) else markdown_text(c)
                    for c in row
                ]
                for row in self.rows
            ),
        ]
        body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        return f"{markdown_text(self.caption)}\n\n{body}"

    def latex(self) -> str:
        def line(cells: Iterable[str]) -> str:
            texts = (
                rf"\textbf{{{_latex(c)}}}" if isinstance(c, Bold) else _latex(c) for c in cells
            )
            return " & ".join(texts) + r" \\"

        spans = [
            rf"\multicolumn{{{len(list(run))}}}{{c}}{{{_latex(group)}}}"
            for group, run in groupby(self.groups)
        ]
        return "\n".join(
            [
                r"% Needs \usepackage{booktabs,graphicx}",
                r"\begin{table*}[htbp]\centering\small",
                rf"\caption{{{_latex(self.caption)}}}",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"\begin{{tabular}}{{{'l' * self.names}{'r' * (len(self.header) - self.names)}}}",
                r"\toprule",
                *([" & ".join(spans) + r" \\"] if spans else []),
                line(self.header),
                r"\midrule",
                *map(line, self.rows),
                r"\bottomrule",
                r"\end{tabular}}",
                "\\end{table*}\n",
            ]
        )

    def html(self) -> str:
        def line(cells: Sequence[str], tag: str) -> str:
            parts = []
            for i, cell in enumerate(cells):
                text = (
                    f"<b>{html.escape(cell)}</b>" if isinstance(cell, Bold) else html.escape(cell)
                )
                parts.append(f"<{tag}{' class=name' * (i < self.names)}>{text}</{tag}>")
            return f"<tr>{''.join(parts)}</tr>\n"

        body = line(self._titles(), "th") + "".join(line(row, "td") for row in self.rows)
        return f"<p>{html.escape(self.caption)}</p>\n<table>\n{body}</table>\n"

    def _titles(self) -> list[str]:
        groups = self.groups or [""] * len(self.header)
        return [f"{a} {b}".strip() for a, b in zip(groups, self.header, strict=True)]


def write_tables(paths: Sequence[str], *tables: Table) -> None:
    """Write the tables to each path, in the form that its suffix names."""
    for path in paths:
        match Path(path).suffix:
            case ".md":
                text = "\n".join(table.markdown() for table in tables)
            case ".tex":
                text = "\n".join(table.latex() for table in tables)
            case _:
                head = f'<!doctype html>\n<meta charset="utf-8">\n<style>{_STYLE}</style>\n'
                text = head + "".join(table.html() for table in tables)
        write_text(path, text)


def bold_best(values: Sequence[float], texts: Sequence[str] | None = None) -> list[str]:
    """Scores to three places, or `texts` for them, with the best in bold and a dash for NaN."""
    shown = [round(value, 3) for value in values]
    best = max((value for value in shown if value == value), default=None)
    return [
        "–" if value != value else Bold(text) if value == best else text
        for value, text in zip(shown, texts or [f"{value:.3f}" for value in shown], strict=True)
    ]


def markdown_text(text: str) -> str:
    # A bracket is harmless unless a link's target follows it.
    return re.sub(r"[\\`*_<>|$~&]|\](?=[(\[:])", r"\\\g<0>", " ".join(text.splitlines()))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in " ".join(text.splitlines()))
