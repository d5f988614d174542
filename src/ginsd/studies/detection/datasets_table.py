"""The table of the datasets, and of the cascades drawn on them."""

from ginsd.artifacts import read_artifact
from ginsd.pipeline.table_files import write_tables
from ginsd.pipeline.tables import Table


def datasets(graphs: list[str], cascades: list[str], table: list[str], scenario: str) -> None:
    rows = []
    for graph_path, cascades_path in zip(graphs, cascades, strict=True):
        graph = read_artifact(graph_path, "graph").details
        drawn = read_artifact(cascades_path, "cascades").details
        parts = (str(len(range(*drawn[part]))) for part in ("training", "validation", "test"))
        rows.append(
            [
                graph["name"],
                f"{graph['nodes']:,}",
                f"{graph['edges']:,}",
                f"{graph['edges'] * (2 - graph['directed']) / graph['nodes']:.1f}",
                f"{graph['components']:,}",
                f"{drawn['mean_steps']:.1f}",
                f"{drawn['infected_share']:.0%}",
                " / ".join(parts),
                graph["credit"],
            ]
        )
    caption = (
        f"The datasets. Time and Infected are means at the snapshot in the scenario {scenario}; "
        "a whole step overshoots θ. Snapshots are for training / validation / test."
    )
    header = ["Dataset", "Nodes", "Edges", "Mean degree", "Components", "Time", "Infected"]
    write_tables(table, Table(caption, [*header, "Snapshots", "Source"], rows))
