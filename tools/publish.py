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
# In a page, <!-- from PATH --> and <!-- end --> enclose a copy of results/PATH.
BLOCK = re.compile(r"(<!-- from (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def publish(page: Path, results: Path) -> None:
    text = page.read_text(encoding="utf-8")
    if missing := [name for _, name, _ in BLOCK.findall(text) if not (results / name).exists()]:
        sys.exit(f"error: {results} lacks {', '.join(missing)}. {page.name} says how to make them.")
    write_text(page, BLOCK.sub(lambda m: f"{m[1]}{embedded(results / m[2])}{m[3]}", text))


def embedded(path: Path) -> str:
    if path.suffix == ".png":
        (DOCS / "figures").mkdir(exist_ok=True)
        few_colours = Image.open(path).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)
        few_colours.save(DOCS / "figures" / path.name)  # a fraction of the size
        return f"![{path.stem}](figures/{path.name})\n"
    if path.suffix == ".csv":
        return benchmark_table(path).markdown()
    # A copied page's headings go one level down.
    return re.sub(r"(?m)^#", "##", path.read_text(encoding="utf-8"))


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
    parser.add_argument("page", choices=["results", "performance"])
    parser.add_argument("--results", type=Path, default=Path("results"))
    arguments = parser.parse_args()
    publish(DOCS / f"{arguments.page}.md", arguments.results)
