"""A table of text, plain or as Markdown or HTML. Every cell stays text in all of them."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill


class Bold(str):
    """A cell that is set in bold."""


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int = 1  # how many leading columns hold names, and so align left
    groups: Sequence[str] = ()  # optionally, a heading above each column; equal ones merge
    key: str = ""  # what tells it from the other tables of its file, in its LaTeX label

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


def bold_best(
    values: Sequence[float], texts: Sequence[str] | None = None, lowest: bool = False
) -> list[str]:
    """Scores to three places, or `texts` for them, with the best in bold and a dash for NaN."""
    shown = [round(value, 3) for value in values]
    best = (min if lowest else max)((value for value in shown if value == value), default=None)
    return [
        "–" if value != value else Bold(text) if value == best else text
        for value, text in zip(shown, texts or [f"{value:.3f}" for value in shown], strict=True)
    ]


def markdown_text(text: str) -> str:
    # A bracket is harmless unless a link's target follows it.
    return re.sub(r"[\\`*_<>|$~&]|\](?=[(\[:])", r"\\\g<0>", " ".join(text.splitlines()))
