"""A table as LaTeX that fits a paper's page. Every cell stays text."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from ginsd.pipeline.tables import Bold, Table

# At \footnotesize, what the standard article class's text block holds. Two-column pages hold more.
_LETTERS_IN_A_LINE, _LINES_IN_A_PAGE = 84, 44
_GAP = 2  # letters between two columns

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


def latex(table: Table, label: str) -> str:
    """Columns that overflow the line go on below, and on another page if need be."""
    blocks = [_tabular(table, columns) for columns in _lines_of_columns(table)]
    per_page = max(1, _LINES_IN_A_PAGE // (len(table.rows) + 3))
    label = re.sub(r"[^A-Za-z0-9.]+", "-", label).strip("-")
    floats = []
    for page, first in enumerate(range(0, len(blocks), per_page), 1):
        caption = _text(table.caption) + " Continued." * (page > 1)
        lines = [
            r"% Needs \usepackage{booktabs,graphicx}",
            r"\begin{table*}[htbp]\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\caption{{{caption}}}\label{{tab:{label}{f'-{page}' * (page > 1)}}}",
            *(f"\\par\\smallskip\n{block}" for block in blocks[first : first + per_page]),
            "\\end{table*}\n",
        ]
        floats.append("\n".join(lines))
    return "\n".join(floats)


def _lines_of_columns(table: Table) -> list[list[int]]:
    """As few lines as will do, evenly filled. Each repeats the names, and keeps groups whole."""
    widths = [max(map(len, cells)) + _GAP for cells in zip(table.header, *table.rows, strict=True)]
    names, rest = list(range(table.names)), range(table.names, len(widths))
    groups = [
        list(run) for _, run in groupby(rest, lambda i: table.groups[i] if table.groups else i)
    ]
    for count in range(1, len(groups) + 1):
        size = -(-len(groups) // count)
        lines = [
            names + [i for group in groups[first : first + size] for i in group]
            for first in range(0, len(groups), size)
        ]
        if size == 1 or all(sum(widths[i] for i in line) <= _LETTERS_IN_A_LINE for line in lines):
            return lines
    return [names]


def _tabular(table: Table, columns: list[int]) -> str:
    def line(cells: Sequence[str]) -> str:
        return _joined(_cell(cells[i]) for i in columns)

    spans = [
        rf"\multicolumn{{{len(list(run))}}}{{c}}{{{_text(group)}}}"
        for group, run in groupby(table.groups[i] for i in columns if table.groups)
    ]
    return "\n".join(
        [
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",  # a last resort
            rf"\begin{{tabular}}{{{'l' * table.names}{'r' * (len(columns) - table.names)}}}",
            r"\toprule",
            *([_joined(spans)] if spans else []),
            line(table.header),
            r"\midrule",
            *map(line, table.rows),
            r"\bottomrule",
            r"\end{tabular}}",
        ]
    )


def _joined(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: str) -> str:
    return rf"\textbf{{{_text(cell)}}}" if isinstance(cell, Bold) else _text(cell)


def _text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in " ".join(text.splitlines()))
