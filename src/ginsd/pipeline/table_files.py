"""Tables on disk, as Markdown, LaTeX and HTML."""

from collections.abc import Sequence
from pathlib import Path

from ginsd.artifacts import write_text
from ginsd.pipeline.latex import latex
from ginsd.pipeline.tables import Table

_STYLE = (
    "body{font:14px sans-serif;margin:2em}table{border-collapse:collapse}"
    "th,td{padding:.25em .7em;border-bottom:1px solid #ddd;text-align:right;white-space:nowrap}"
    ".name{text-align:left}p{max-width:60em}"
)


def write_tables(paths: Sequence[str], *tables: Table) -> None:
    """Write the tables to each path, in the form that its suffix names."""
    for path in map(Path, paths):
        match path.suffix:
            case ".md":
                text = "\n".join(table.markdown() for table in tables)
            case ".tex":
                keys = (t.key or str(i) * (len(tables) > 1) for i, t in enumerate(tables, 1))
                text = "\n".join(map(latex, tables, (f"{path.stem}-{key}" for key in keys)))
            case _:
                head = f'<!doctype html>\n<meta charset="utf-8">\n<style>{_STYLE}</style>\n'
                text = head + "".join(table.html() for table in tables)
        write_text(path, text)
