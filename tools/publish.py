"""Copy measured figures into the docs, after a run of the pipeline or of the benchmarks."""

import argparse
import csv
import os
import platform
import re
import sys
from pathlib import Path

from PIL import Image

from ginsd.artifacts import write_text
from ginsd.pipeline.tables import Table

DOCS = Path(__file__).parents[1] / "docs"
# In a page, <!-- from PATH --> and <!-- end --> enclose a copy of results/PATH; PATH#2, of its
# second table.
BLOCK = re.compile(r"(<!-- from ([^\s#]+)(?:#(\d+))? -->\n).*?(<!-- end -->)", re.DOTALL)
PAGES = {"results": ["results", "claims"], "performance": ["performance"]}


def publish(page: Path, results: Path) -> None:
    text = page.read_text(encoding="utf-8")
    if missing := [name for _, name, _, _ in BLOCK.findall(text) if not (results / name).exists()]:
        sys.exit(f"error: {results} lacks {', '.join(missing)}. {page.name} says how to make them.")
    write_text(page, BLOCK.sub(lambda m: f"{m[1]}{embedded(results / m[2], m[3])}{m[4]}", text))


def embedded(path: Path, number: str | None) -> str:
    if path.suffix == ".png":
        name = f"{path.parts[-3]}-{path.name}".removeprefix("paper-")  # led by its run's name
        few_colours = Image.open(path).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)
        few_colours.save(DOCS / "figures" / name)  # a fraction of the size
        return f"![{path.stem}](figures/{name})\n"
    if path.suffix == ".csv":
        return benchmark_table(path).markdown()
    text = path.read_text(encoding="utf-8")
    return re.findall(r"[^|\n].*\n\n(?:\|.*\n)+", text)[int(number) - 1] if number else text


def benchmark_table(path: Path) -> Table:
    def number(text: str, unit: str = "") -> str:
        return f"{float(f'{float(text):.3g}'):,g}{unit}" if text else ""

    with path.open(encoding="utf-8") as stream:
        rows = [
            [
                *(row[key] for key in ("task", "graph", "peer")),
                *(number(row[key]) for key in ("seconds", "peer_seconds")),
                number(row["ratio"], "×"),
                *(number(row[key]) for key in ("megabytes", "peer_megabytes")),
            ]
            for row in csv.DictReader(stream)
        ]
    header = ["Task", "Graph", "Peer", "Seconds", "Peer's", "Ratio", "MB", "Peer's MB"]
    return Table(f"CPU time on one thread. Machine: {machine()}.", header, rows, names=3)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", choices=PAGES)
    parser.add_argument("--results", type=Path, default=Path("results"))
    arguments = parser.parse_args()
    for name in PAGES[arguments.page]:
        publish(DOCS / f"{name}.md", arguments.results)
